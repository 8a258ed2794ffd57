// highlight.js, with each grammar fetched when it is first needed. `names` are separated by spaces.
import hljs from '@highlightjs/cdn-assets/es/core.min.js';
import needs from 'grammar-needs';

const needed = (name) => (Object.hasOwn(needs, name) ? needs[name] : []);
const missing = (names) => names.toLowerCase().split(' ').flatMap(needed).filter((name) => !hljs.getLanguage(name));

export async function learn(names) {
  const files = [...new Set(missing(names))];
  const grammars = await Promise.all(files.map((file) => import(new URL(`grammars/${file}.js`, import.meta.url))));
  files.forEach((file, at) => hljs.getLanguage(file) || hljs.registerLanguage(file, grammars[at].default));
}

export const knows = (names) => !missing(names).length;

export const guess = (code, names) => hljs.highlightAuto(code, names.split(' ')).language;

export function paint(element, code, language) {
  if (!hljs.getLanguage(language)) return false;
  element.innerHTML = hljs.highlight(code, { language, ignoreIllegals: true }).value;
  return true;
}
