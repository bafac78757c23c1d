// Files that the page holds compressed.

const PNG_PX_PER_CSS_PX = 300 / 96;

async function unpack(text, type) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Blob([await new Response(stream).blob()], { type });
}

async function svgAddress(figure) {
  return URL.createObjectURL(await unpack(figure.querySelector("[data-file$='.svg']").dataset.packed, "image/svg+xml"));
}

async function pngOf(figure) {
  const image = Object.assign(new Image(), { src: await svgAddress(figure) });
  await image.decode();
  const [width, height] = [image.naturalWidth, image.naturalHeight].map((px) => Math.round(px * PNG_PX_PER_CSS_PX));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
}

async function download(button) {
  const { packed, file } = button.dataset;
  const blob = await (packed ? unpack(packed, "application/octet-stream") : pngOf(button.closest("figure")));
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: file }).click();
}
