export function nextTask(): Promise<void> {
  // Timers are throttled in a hidden tab; messages are not.
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/**
 * Resolves once the page has had a rendering update, with its scroll events and intersection observers. An observer
 * tells this even in a hidden Firefox tab, which gets no animation frames.
 */
export async function nextFrame(): Promise<void> {
  await new Promise<void>((resolve) => {
    const observer = new IntersectionObserver(() => {
      observer.disconnect();
      resolve();
    });
    observer.observe(document.documentElement);
  });
  await nextTask();
}
