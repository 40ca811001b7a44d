// Files that are chosen, dropped or pasted go to the program, which says what they are.

import { $, show } from "./elements.js";
import { inTurn, post, request } from "./program.js";
import { S } from "./words.js";

// Set while a file is on its way.
export let sending;

// By the start of a large file, the program tells whether the rest is worth sending.
const LARGE_BYTES = 16 << 20;
const START_BYTES = 512;

async function described(file) {
  const start = file.size > LARGE_BYTES ? new Uint8Array(await file.slice(0, START_BYTES).arrayBuffer()) : [];
  return { name: file.name, size: file.size, start: [...start] };
}

function send(chosen) {
  inTurn(async () => {
    const files = await chosen;
    let receipt = await post("announce", { files: await Promise.all(files.map(described)) });
    const batch = receipt.batch;
    for (const [number, file] of files.entries()) {
      $("reading").textContent = sending = S("Reading @1…", file.name);
      receipt = await request("PUT", `file/${batch.id}/${number}`, file.slice(0, batch.sizes[number]))
        .catch((error) => {
          throw error instanceof TypeError ? new Error(S("@1 cannot be read. Choose it again.", file.name)) : error;
        })
        .finally(() => (sending = undefined));
    }
    return receipt;
  });
}

async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  // A folder is listed in parts.
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return files;
    for (const inner of entries) files.push(...(await filesIn(inner)));
  }
}

async function dropped(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return [...transfer.files];
  return (await Promise.all(entries.map(filesIn))).flat();
}

export function choose(isForAPlace) {
  $("chooser").multiple = isForAPlace;
  $("chooser").click();
}

export function listen() {
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  $("chooser").onchange = ({ target }) => {
    if (target.files.length > 0) send([...target.files]);
    target.value = "";
  };
  addEventListener("paste", (event) => {
    if (event.clipboardData.files.length === 0) return;
    event.preventDefault();
    send([...event.clipboardData.files]);
  });
  addEventListener("dragover", (event) => {
    event.preventDefault();
    show("dropping", hasFiles(event));
  });
  addEventListener("dragleave", (event) => event.relatedTarget || show("dropping", false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event) && event.target.matches?.("input")) return;
    event.preventDefault();
    show("dropping", false);
    send(dropped(event.dataTransfer));
  });
}
