// The page's sentences in the browser's language. The program takes them from the mod's catalogue.

const { language, sentences } = await (await fetch("words.json")).json();
const ATTRIBUTES = ["alt", "aria-label", "placeholder", "title"];

const translated = (sentence) => (Object.hasOwn(sentences, sentence) ? sentences[sentence] : sentence);

export const S = (sentence, ...values) => translated(sentence).replace(/@(\d)/g, (_, slot) => values[slot - 1]);

export const number = (value) => value.toLocaleString(language);

document.documentElement.lang = language;
for (const element of document.body.querySelectorAll("*")) {
  for (const name of ATTRIBUTES.filter((name) => element.hasAttribute(name))) element.setAttribute(name, translated(element.getAttribute(name)));
  for (const text of [...element.childNodes].filter((node) => node instanceof Text)) {
    text.data = text.data.replace(/\S(.*\S)?/s, (words) => translated(words.replace(/\s+/g, " ")));
  }
}
