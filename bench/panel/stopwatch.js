// Runs in every webview before its own script, and tells when things have been painted.
if (parent !== top) {
  /** The time just after the first frame that is drawn with `condition` true. */
  window.paintedWhen = (condition) =>
    new Promise((resolve) => {
      const check = () => {
        if (!condition()) return;
        observer.disconnect();
        // A message sent from an animation callback arrives once that frame has been drawn.
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(Date.now());
        requestAnimationFrame(() => port2.postMessage(null));
      };
      const observer = new MutationObserver(check);
      observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
      check();
    });

  /** The time at which the next event of this type happened. */
  window.nextEvent = (type) =>
    new Promise((resolve) => {
      const note = (event) => resolve(Date.now() - (performance.now() - event.timeStamp));
      addEventListener(type, note, { capture: true, once: true });
    });

  window.lastLine = () => Number([...document.querySelectorAll('.row [data-column="line"]')].at(-1)?.textContent);

  // The document is not yet the view's own, so it cannot be observed. VS Code shows the frame once it is the active one.
  window.firstRowsPainted = new Promise((resolve) => {
    const timer = setInterval(() => {
      if (frameElement?.id !== "active-frame") return;
      clearInterval(timer);
      resolve(window.paintedWhen(() => document.querySelector(".row .cell")));
    }, 2);
  });
}
