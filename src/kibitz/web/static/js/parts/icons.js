import { h } from "../dom.js";

const PATHS = {
  table: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
  pads: "M5 5v14M9.5 5v14M14 5v14M18.5 5v14M2.5 16l19-8",
  qr: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v.1M14 20h.1M18 20h2v-2",
  history: "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3",
  editions: "M3 8l9-4 9 4v9l-9 4-9-4zM3 8l9 4 9-4M12 12v9",
  settings: "M4 7h16M4 17h16M9 4v6M15 14v6",
  sound: "M4 9h4l5-4v14l-5-4H4zM16.5 9a4 4 0 0 1 0 6M19 6.5a8 8 0 0 1 0 11",
  mute: "M4 9h4l5-4v14l-5-4H4zM17 10l4 4M21 10l-4 4",
  speech: "M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12.5h5",
  speechless: "M4 5h16v11h-9l-4 4v-4H4zM10 8.5l4 4M14 8.5l-4 4",
  hand: "M8 14V6M11.3 11V4M14.6 11V5M18 8v7a6 6 0 0 1-11.5 2.5L4 12.5",
  close: "M6 6l12 12M18 6L6 18",
  right: "M5 13l4.5 4.5L19 7",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  rules: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1zM12 6v14",
  more: "M5 12h.5M12 12h.5M19 12h.5",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 10a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  upload: "M12 16V4M7 9l5-5 5 5M4 20h16",
  download: "M12 4v12M7 11l5 5 5-5M4 20h16",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  crown: "M4 18L3 7l5 4 4-6 4 6 5-4-1 11z",
  west: "M15 5l-7 7 7 7",
  east: "M9 5l7 7-7 7",
  north: "M5 15l7-7 7 7",
  south: "M5 9l7 7 7-7",
  pin: "M12 3v5M12 16v5M3 12h5M16 12h5M12 6a6 6 0 1 0 0 12 6 6 0 0 0 0-12z",
};

export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
