// The one script that a site includes. Its data-* attributes are the chat's options.
(async (script) => {
  const server = new URL(".", script.src);
  const { mountChat } = await import(new URL("widget/chat.js", server));
  if (document.readyState === "loading") {
    await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  }
  mountChat(server, { ...script.dataset });
})(document.currentScript);
