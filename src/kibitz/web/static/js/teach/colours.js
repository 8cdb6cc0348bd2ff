// A first name for what was tapped. It is only a name: vision learns the colour from the photo.

const INKS = {
  red: [190, 45, 45],
  orange: [225, 120, 35],
  yellow: [225, 195, 60],
  green: [65, 140, 65],
  blue: [50, 90, 180],
  purple: [120, 60, 135],
  brown: [120, 80, 50],
  black: [35, 35, 35],
  white: [225, 225, 220],
};
const PATCH_PX = 7;

export function colourName(image, [x, y], taken) {
  const context = Object.assign(document.createElement("canvas"), { width: 1, height: 1 }).getContext("2d");
  context.drawImage(image, x - PATCH_PX / 2, y - PATCH_PX / 2, PATCH_PX, PATCH_PX, 0, 0, 1, 1);
  const seen = context.getImageData(0, 0, 1, 1).data;
  const distance = (name) => Math.hypot(...INKS[name].map((value, channel) => value - seen[channel]));
  return Object.keys(INKS)
    .filter((name) => !taken.includes(name))
    .sort((one, other) => distance(one) - distance(other))[0];
}
