// @ts-check
// A verdict's sound and buzz. The sounds are made here, so there is no file to load.

import { prefer, preferences } from "../state.js";

/** @typedef {"right" | "wrong" | "win"} Signal */
/** @typedef {[hertz: number, from: number, lasting: number]} Note its times are in seconds */

/** @type {Record<Signal, {wave: OscillatorType, volume: number, notes: Note[], buzz: number[]}>} `buzz` is milliseconds on and off */
const SIGNALS = {
  right: {
    wave: "triangle",
    volume: 0.4,
    notes: [
      [659, 0, 0.16],
      [988, 0.13, 0.45],
    ],
    buzz: [60, 60, 60],
  },
  wrong: {
    wave: "sawtooth",
    volume: 0.16,
    notes: [
      [233, 0, 0.25],
      [175, 0.24, 0.55],
    ],
    buzz: [450],
  },
  win: {
    wave: "square",
    volume: 0.1,
    notes: [
      [523, 0, 0.15],
      [659, 0.14, 0.15],
      [784, 0.28, 0.15],
      [1047, 0.42, 0.3],
      [784, 0.72, 0.15],
      [1047, 0.86, 0.9],
    ],
    buzz: [90, 50, 90, 50, 90, 50, 500],
  },
};
const ATTACK = 0.015; // seconds; a tone that starts at once clicks
const SILENT = 0.001; // an exponential fade cannot reach nought

/** @type {AudioContext | null} */
let audio = null;
let touched = false;

/** Browsers allow neither sound nor a buzz before the first tap. */
export function awaitFirstTap() {
  const allow = (/** @type {Event} */ event) => {
    touched ||= event.isTrusted;
    if (!touched || preferences.muted || audio?.state === "running") return;
    audio?.close(); // resumed after the phone's sleep, it would play the verdicts that it has missed
    audio = new AudioContext();
  };
  for (const kind of ["click", "keyup"]) addEventListener(kind, allow);
}

export const toggleSounds = () => prefer({ muted: !preferences.muted });

/** @param {Signal} name */
export function signal(name) {
  const { wave, volume, notes, buzz } = SIGNALS[name];
  if (touched) navigator.vibrate?.(buzz);
  if (!audio || preferences.muted) return;
  for (const [frequency, from, lasting] of notes) {
    const start = audio.currentTime + from;
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    const loudness = new GainNode(audio, { gain: SILENT });
    loudness.gain.setValueAtTime(SILENT, start);
    loudness.gain.linearRampToValueAtTime(volume, start + ATTACK);
    loudness.gain.setValueAtTime(volume, start + lasting / 2);
    loudness.gain.exponentialRampToValueAtTime(SILENT, start + lasting);
    tone.connect(loudness).connect(audio.destination);
    tone.start(start);
    tone.stop(start + lasting);
  }
}
