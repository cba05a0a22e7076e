// Makes images and sounds for the tests of a world's art.
import { crc32, deflateSync } from "node:zlib";

/** Returns a PNG. The function colourAt returns a pixel such as "#ff0000", or nothing for a clear one. */
export function png(width, height, colourAt) {
  const rows = Buffer.alloc(height * (1 + 4 * width));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const colour = colourAt(x, y);
      if (colour) rows.write(`${colour.slice(1)}ff`, y * (1 + 4 * width) + 1 + 4 * x, "hex");
    }
  }
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (name, ...parts) => {
    const named = Buffer.concat([Buffer.from(name), ...parts]);
    return Buffer.concat([word(named.length - 4), named, word(crc32(named))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", word(width), word(height), Buffer.from([8, 6, 0, 0, 0])),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND"),
  ]);
}

/** Returns a WAV of one tone. */
export function tone(hertz, seconds) {
  const [rate, count] = [8000, Math.round(8000 * seconds)];
  const file = Buffer.alloc(44 + 2 * count);
  file.write("RIFF....WAVEfmt ");
  file.writeUInt32LE(file.length - 8, 4);
  [16, 0x10001, rate, 2 * rate, 0x100002].forEach((value, i) => file.writeUInt32LE(value, 16 + 4 * i));
  file.write("data", 36);
  file.writeUInt32LE(2 * count, 40);
  for (let i = 0; i < count; i++) file.writeInt16LE(8000 * Math.sin((2 * Math.PI * hertz * i) / rate), 44 + 2 * i);
  return file;
}
