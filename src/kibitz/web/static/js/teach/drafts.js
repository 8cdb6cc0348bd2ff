// @ts-check
// Keeps unfinished teaching on this phone, so that a reload loses no tap. Photos are too large for localStorage, and
// a reload can overtake a write to IndexedDB. So the whole draft goes there, and a copy without photos to localStorage.

import { redraw } from "../state.js";

const DATABASE = "kibitz-drafts-1";
const STORE = "drafts";
const LONGEST_TEXT = 200; // characters; whatever is longer is a photo's data URL
const PHOTO_END = 150; // characters, with its length enough to tell one photo from another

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
      const draft = { ...fresh(), ...withLatestTaps(name, stored), busy: false };
      Object.assign(awaited, { draft, saved: withoutPhotos(draft) });
      redraw();
    });
    return null;
  }
  const now = withoutPhotos(entry.draft);
  if (entry.draft && now !== entry.saved) {
    entry.saved = now;
    keepTaps(name, now);
    inStore((store) => store.put(entry.draft, name));
  }
  return entry.draft;
}

/** @param {string} name */
export function discardDraft(name) {
  held.delete(name);
  keepTaps(name, "null");
  inStore((store) => store.delete(name));
  redraw();
}

/**
 * The draft as JSON, with a short stand-in for each photo.
 * @param {object | null | undefined} draft
 * @param {Map<string, string>} [photos] gains the photos, by their stand-ins
 */
function withoutPhotos(draft, photos) {
  return JSON.stringify(draft, (_, value) => {
    if (typeof value !== "string" || value.length <= LONGEST_TEXT) return value;
    const photo = value.length + value.slice(-PHOTO_END);
    photos?.set(photo, value);
    return { standsFor: photo };
  });
}

/**
 * @param {string} name
 * @param {string} taps
 */
function keepTaps(name, taps) {
  try {
    localStorage.removeItem(`${DATABASE}/${name}`); // if the new ones do not fit, the old must not pass for them
    localStorage.setItem(`${DATABASE}/${name}`, taps);
  } catch (error) {
    console.warn("The latest taps cannot be kept", error);
  }
}

/**
 * The stored draft stands if the latest taps belong to a photo that it lacks.
 * @param {string} name
 * @param {object | undefined} stored
 */
function withLatestTaps(name, stored) {
  const photos = new Map();
  withoutPhotos(stored, photos);
  try {
    const taps = localStorage.getItem(`${DATABASE}/${name}`);
    if (taps === null) return stored;
    let lacksPhoto = false;
    const latest = JSON.parse(taps, (_, value) => {
      if (!value?.standsFor) return value;
      lacksPhoto ||= !photos.has(value.standsFor);
      return photos.get(value.standsFor);
    });
    return lacksPhoto ? stored : latest;
  } catch (error) {
    console.warn("The latest taps cannot be read", error);
    return stored;
  }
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
