import { jwtInAddress, takeJwt } from "./door/address.js";
import { Door } from "./door/door.js";
import { Entrance } from "./door/entrance.js";
import { WorldModule } from "./module/module.js";
import { startPulse } from "./play/worker.js";
import { settings } from "./settings.js";
import { guardClicks } from "./ui/guard.js";

const jwt = takeJwt();
// A link that differs only after the # does not load the page again.
addEventListener("hashchange", () => jwtInAddress() && location.reload());
guardClicks();
const address = new URL("ws", location.href);
address.protocol = address.protocol.replace("http", "ws");
void WorldModule.load(settings.module).then((module) => {
  const entrance = new Entrance(address.href, Door, module);
  startPulse(() => entrance.pulse());
  return jwt ? entrance.logInByJwt(jwt) : entrance.begin();
});
