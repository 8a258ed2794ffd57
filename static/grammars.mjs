// Run by the build: copies highlight.js's common grammars to a folder, and lists the ones that each name needs.
import { copyFileSync, writeFileSync } from 'node:fs';
import hljs from '@highlightjs/cdn-assets/es/highlight.min.js';

const [folder] = process.argv.slice(2);
const names = hljs.listLanguages();

/** HTML holds CSS and JavaScript, for one. */
function addEmbedded(mode, needed, seen = new Set()) {
  if (typeof mode !== 'object' || !mode || seen.has(mode)) return needed;
  seen.add(mode);
  for (const name of [mode.subLanguage ?? []].flat().filter((name) => names.includes(name))) {
    addEmbedded(hljs.getLanguage(name), needed.add(name), seen);
  }
  for (const inner of Object.values(mode)) addEmbedded(inner, needed, seen);
  return needed;
}

const needs = {};
for (const name of names) {
  copyFileSync(new URL(import.meta.resolve(`@highlightjs/cdn-assets/es/languages/${name}.min.js`)), `${folder}/${name}.js`);
  const grammar = hljs.getLanguage(name);
  for (const alias of [name, ...(grammar.aliases ?? [])]) needs[alias] = [...addEmbedded(grammar, new Set([name]))];
}
writeFileSync(`${folder}/needs.json`, JSON.stringify(needs));
