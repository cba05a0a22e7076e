// @ts-check
// The homestead's own part of the page. docs/page.md in Tickhold's manual explains how it works.
import { addCrafting } from "./crafting.js";
import { addPin } from "./pin.js";

/** @param {import("../annotations/page").Page} page */
export default function (page) {
  addCrafting(page, addPin(page));
}
