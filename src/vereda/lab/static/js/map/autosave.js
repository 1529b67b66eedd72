// Keeping the work across reloads. Each tab has its own copy; a new tab takes the latest.

import { notify } from "../app/notice.js";
import { t } from "../text/language.js";
import { scene } from "./scene.js";

const STORE = "scenes";
const KEPT_TABS = 8;

function done(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function openDatabase() {
  const request = indexedDB.open("vereda", 1);
  request.onupgradeneeded = () =>
    request.result.createObjectStore(STORE).createIndex("time", "time");
  return done(request);
}

const warn = () => notify(t("error.storage"), "error");

/** Saves every later change, and returns the { map, searches } saved before, if any. */
export async function startAutosave() {
  try {
    const database = await openDatabase();
    const tab = (sessionStorage["vereda.tab"] ??= crypto.randomUUID());
    const store = database.transaction(STORE, "readwrite").objectStore(STORE);
    const tabs = await done(store.index("time").getAllKeys());
    const saved = await done(store.get(tabs.includes(tab) ? tab : (tabs.at(-1) ?? tab)));
    for (const old of tabs.slice(0, -KEPT_TABS)) store.delete(old);
    scene.addEventListener("settle", () => save(database, tab));
    return saved;
  } catch {
    warn();
    return undefined;
  }
}

function save(database, tab) {
  const transaction = database.transaction(STORE, "readwrite");
  transaction.onabort = warn;
  transaction
    .objectStore(STORE)
    .put({ map: scene.map, searches: scene.searches, time: Date.now() }, tab);
  transaction.commit();
}
