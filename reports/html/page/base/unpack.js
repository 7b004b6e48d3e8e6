/** The JSON text that the page carries, compressed and in base64. */
export function unpackDocument() {
  const text = atob(document.getElementById("document")?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}
