// @ts-check
// Keeps unfinished teaching on this phone, so that a reload loses no tap. Photos are too large for localStorage.

import { redraw } from "../state.js";

const DATABASE = "kibitz-drafts-1";
const STORE = "drafts";
const PHOTO_END = 200; // characters, with its length enough to tell one photo's data URL from another's

/** @type {Map<string, {draft: any, saved: string}>} */
const held = new Map();
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * The draft of that name, or null while it is being fetched. A screen asks at every redraw, which saves what has changed.
 * @template {object} Draft
 * @param {string} name
 * @param {() => Draft} fresh
 * @returns {Draft | null}
 */
export function keptDraft(name, fresh) {
  const entry = held.get(name);
  if (!entry) {
    const awaited = { draft: null, saved: "" };
    held.set(name, awaited);
    inStore((store) => store.get(name)).then((stored) => {
      const draft = { ...fresh(), ...stored, busy: false };
      Object.assign(awaited, { draft, saved: fingerprint(draft) });
      redraw();
    });
    return null;
  }
  const now = fingerprint(entry.draft);
  if (entry.draft && now !== entry.saved) {
    entry.saved = now;
    inStore((store) => store.put(entry.draft, name));
  }
  return entry.draft;
}

/** @param {string} name */
export function discardDraft(name) {
  held.delete(name);
  inStore((store) => store.delete(name));
  redraw();
}

/** @param {object | null} draft */
function fingerprint(draft) {
  return JSON.stringify(draft, (_, value) =>
    typeof value === "string" && value.length > PHOTO_END ? value.length + value.slice(-PHOTO_END) : value,
  );
}

/**
 * Where the browser forbids storage, a draft lasts only for the visit.
 * @param {(store: IDBObjectStore) => IDBRequest} work
 */
async function inStore(work) {
  try {
    database ??= openDatabase();
    return await resultOf(work((await database).transaction(STORE, "readwrite").objectStore(STORE)));
  } catch (error) {
    console.warn("The draft cannot be kept", error);
    return undefined;
  }
}

function openDatabase() {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  return resultOf(opening);
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
