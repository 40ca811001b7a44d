// The two dialogs: installing the mod, and saving a picture with its hints.

import { $, all, say, show } from "./elements.js";
import { act, request } from "./program.js";
import { S } from "./words.js";

let hasInstalled;

export function showDialogs({ luanti_folder, picture }) {
  say("luanti-folder", luanti_folder && S("It goes into @1.", luanti_folder));
  show("get-luanti", !luanti_folder);
  ["question", "trust", "install-only"].forEach((id) => show(id, luanti_folder && !hasInstalled));
  show("keep-picture", picture);
  $("save-picture").disabled = !picture?.is_corrected;
  if (!picture) return;
  say("command", picture.command);
  say("picture-zip", S("Download @1", picture.zip));
  $("picture-zip").download = picture.zip;
}

async function install(trust) {
  say("install-problem", "");
  $("installer").inert = true;
  try {
    say("installed", await request("POST", `install/${trust}`));
    hasInstalled = true;
    await act("find_games");
  } catch (error) {
    say("install-problem", error.message);
  }
  $("installer").inert = false;
  $("close-installer").focus();
}

export function listen() {
  $("install").onclick = () => {
    ["installed", "install-problem"].forEach((id) => say(id, ""));
    hasInstalled = false;
    act("find_games");
    $("installer").showModal();
  };
  $("close-installer").onclick = () => $("installer").close();
  all("[data-trust]").forEach((button) => (button.onclick = () => install(button.dataset.trust)));
  $("save-picture").onclick = () => $("saver").showModal();
  $("close-saver").onclick = () => $("saver").close();
}
