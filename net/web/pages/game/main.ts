import { jwtInAddress, takeJwt } from "./door/address.js";
import { Door } from "./door/door.js";
import { Entrance } from "./door/entrance.js";
import { guardClicks } from "./ui/guard.js";

const jwt = takeJwt();
// A link that differs only after the # does not load the page again.
addEventListener("hashchange", () => jwtInAddress() && location.reload());
guardClicks();
const address = new URL("ws", location.href);
address.protocol = address.protocol.replace("http", "ws");
const entrance = new Entrance(address.href, Door);
new Worker("pulse.js").onmessage = () => entrance.pulse();
void (jwt ? entrance.logInByJwt(jwt) : entrance.begin());
