// A worker's timers keep their pace while its tab is hidden.
setInterval(() => postMessage(0), 1000);
