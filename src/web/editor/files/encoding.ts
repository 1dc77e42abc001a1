// A preset's bytes as text, and back. Encoding what was decoded gives the same bytes, whatever they are, so a save
// changes only what was edited.

interface Coding {
  text: string;
  encode(text: string): Uint8Array<ArrayBuffer>;
}

const BYTE_ORDER_MARK = "\ufeff";
/** One character of UTF-8 beyond ASCII, in a string of bytes. */
const UTF8 =
  /[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{2}/g;
const UTF8_OR_STRAY = new RegExp(`${UTF8.source}|[\\x80-\\xff]`, "g");
/** Half of a surrogate pair is no character, so this plus a byte can stand for that byte. */
const ESCAPE = 0xdc00;

const binaryOf = (bytes: Uint8Array): string => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
const bytesOf = (binary: string): Uint8Array<ArrayBuffer> => Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
export const encodeBase64 = (bytes: Uint8Array): string => btoa(binaryOf(bytes));

/** TextDecoder would replace half a character, and an odd byte at the end. */
function utf16(bytes: Uint8Array, isLittleEndian: boolean): Coding {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const unitAt = (i: number): string => String.fromCharCode(view.getUint16(2 * i, isLittleEndian));
  const tail = bytes.slice(bytes.length & ~1);
  return {
    text: Array.from({ length: bytes.length >> 1 }, (_, i) => unitAt(i)).join(""),
    encode(text) {
      const encoded = new Uint8Array(2 * text.length + tail.length);
      const units = new DataView(encoded.buffer);
      for (let i = 0; i < text.length; i++) units.setUint16(2 * i, text.charCodeAt(i), isLittleEndian);
      encoded.set(tail, 2 * text.length);
      return encoded;
    },
  };
}

/** The program lets any other bytes stand in a comment. They show as Windows-1252, unless the file also has that letter
 * in UTF-8. */
function utf8(bytes: Uint8Array): Coding {
  const [unicode, western] = [new TextDecoder("utf-8", { ignoreBOM: true }), new TextDecoder("windows-1252")];
  const binary = binaryOf(bytes);
  const letters = new Set(binary.match(UTF8)?.map((letter) => unicode.decode(bytesOf(letter))));
  const strays = new Map<string, string>();
  const text = binary.replace(UTF8_OR_STRAY, (found) => {
    if (found.length > 1) return unicode.decode(bytesOf(found));
    const guess = western.decode(bytesOf(found));
    const letter = letters.has(guess) ? String.fromCharCode(ESCAPE + found.charCodeAt(0)) : guess;
    strays.set(letter, found);
    return letter;
  });
  const encodeLetter = (letter: string): string => strays.get(letter) ?? binaryOf(new TextEncoder().encode(letter));
  return { text, encode: (edited) => bytesOf(edited.replace(/\P{ASCII}/gu, encodeLetter)) };
}

/** The text has no byte order mark, and "\n" for line ends unless the file mixes them. `encode` brings both back. */
export function decode(bytes: Uint8Array): Coding {
  const mark = bytes.subarray(0, 2).join();
  const coding = mark === "255,254" || mark === "254,255" ? utf16(bytes, bytes[0] === 255) : utf8(bytes);
  const start = coding.text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  const text = coding.text.slice(start.length);
  const lineEnd = text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
  return {
    text: text.replaceAll(lineEnd, "\n"),
    encode: (edited) => coding.encode(start + edited.replaceAll("\n", lineEnd)),
  };
}
