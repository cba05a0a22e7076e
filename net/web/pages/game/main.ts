import { Door } from "./door/door.js";
import { Entrance } from "./door/entrance.js";
import { guardClicks } from "./ui/guard.js";

guardClicks();
const address = new URL("ws", location.href);
address.protocol = address.protocol.replace("http", "ws");
const entrance = new Entrance(address.href, Door);
new Worker("pulse.js").onmessage = () => entrance.pulse();
void entrance.begin();
