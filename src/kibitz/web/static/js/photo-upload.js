// @ts-check
// Every photo goes through here before it is sent: a phone's can have 108 megapixels, or be HEIC.

import { requireSize } from "./api.js";

/** For a file input's `accept`. Given the choice, an iPhone hands over JPEG. */
export const PHOTO_TYPES = "image/*,.heic,.heif";

const MAX_PHOTO_MB = 50;
const LONGEST_PX = 4096; // a 12-megapixel photo stays as it is, and an iPhone's canvas holds no more than this squared
const JPEG_QUALITY = 0.92;
const SENT_UNCHANGED = ["image/jpeg", "image/png", "image/webp"];

/**
 * The photo as an upright JPEG of at most LONGEST_PX, or the file itself if it is small or this browser cannot
 * decode it. Points in the server's answer are pixels of what was sent. Throws `Refused` for an empty or huge file.
 * @param {Blob} file
 * @returns {Promise<Blob>}
 */
export async function photoForUpload(file) {
  const picture = new Image();
  picture.src = URL.createObjectURL(file);
  try {
    // Not decode(), which Chrome rejects for a large picture that it can draw.
    const readable = await new Promise((resolve) => {
      picture.onload = () => resolve(true);
      picture.onerror = () => resolve(false);
    });
    const longest = Math.max(picture.naturalWidth, picture.naturalHeight);
    const fits = longest <= LONGEST_PX && SENT_UNCHANGED.includes(file.type) && file.size <= MAX_PHOTO_MB * 1e6;
    const smaller = readable && !fits ? await asJpeg(picture, Math.min(1, LONGEST_PX / longest)) : null;
    return requireSize(smaller ?? file, MAX_PHOTO_MB);
  } finally {
    URL.revokeObjectURL(picture.src);
  }
}

/**
 * Null where the phone lacks the memory.
 * @param {HTMLImageElement} picture
 * @param {number} scale
 * @returns {Promise<Blob | null>}
 */
async function asJpeg(picture, scale) {
  const canvas = document.createElement("canvas");
  canvas.width = Math.max(1, Math.round(picture.naturalWidth * scale));
  canvas.height = Math.max(1, Math.round(picture.naturalHeight * scale));
  try {
    const context = canvas.getContext("2d");
    if (!context) return null;
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, 0, 0, canvas.width, canvas.height);
    const [, , , opacity] = context.getImageData(canvas.width >> 1, canvas.height >> 1, 1, 1).data;
    if (!opacity) return null; // a browser that fails to decode draws nothing, and does not say so
    return await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", JPEG_QUALITY));
  } catch (error) {
    console.warn("The photo cannot be shrunk", error);
    return null;
  } finally {
    canvas.width = 0; // Safari keeps a canvas's memory long after its last use
  }
}
