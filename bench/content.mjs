// Seeded text. Everything is an array of tokens: one token becomes one SSE event.

const WORDS = `agent answer batch buffer cache change client cluster column commit config context
  cursor deploy design error event field filter graph handler index input latency layer limit
  memory message metric model network output parser policy query queue record region replica
  request result retry route schema server session shard signal source state stream table task
  the and for with from that when then each into over after before should will uses keeps
  returns reads writes needs small large stable slow fast naïve café 数据 größe`.split(/\s+/);

const CODE = {
  python: ['def @_@(@, @):', '    @ = @.@(@, #)', '    if @ > #:', '        return "@ @"', '    # @ @ @'],
  rust: ['fn @_@(@: &str) {', '    let @ = @.@(#)?;', '    println!("@ {}", @);', '    // @ @ @', '}'],
  javascript: ['function @Of(@) {', '  const @ = await @(#);', "  log('@ @', @);", '  // @ @ @', '}'],
};

/** Splits text the way a model tokenizer roughly does: a word, or a run of punctuation. */
const tokenize = (text) => text.match(/ ?[\p{L}\p{N}]+|\s+|[^\p{L}\p{N}\s]+/gu);

/** Marker words: unique, one token, and inert in markdown and in highlighted code. */
export const MARKER = /zq[a-z]{6}qz/g;
export const markersIn = (text) => text.match(MARKER) ?? [];

export class Writer {
  #state = 0x811c9dc5;

  constructor(seed) {
    for (const c of seed) this.#state = Math.imul(this.#state ^ c.charCodeAt(0), 0x01000193);
  }

  /** An integer in [0, n), from mulberry32. */
  int(n) {
    let t = (this.#state = (this.#state + 0x6d2b79f5) | 0);
    t = Math.imul(t ^ (t >>> 15), t | 1);
    t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
    return Math.floor((((t ^ (t >>> 14)) >>> 0) / 2 ** 32) * n);
  }

  pick = (items) => items[this.int(items.length)];
  words = (n) => times(n, () => this.pick(WORDS)).join(' ');
  marker = () => `zq${times(6, () => this.pick('abcdefghijklmnoprstuvwxy')).join('')}qz`;
  uuid = () => [8, 4, 4, 4, 12].map((n) => times(n, () => this.int(16).toString(16)).join('')).join('-');

  sentence() {
    const style = this.pick(['@', '@', '@', '**@**', '*@*', '`@`', '[@](https://example.com/docs)']);
    return `The ${this.words(3 + this.int(5))} ${style.replace('@', this.words(2))} ${this.words(2 + this.int(5))}.`;
  }

  fence(language, lines) {
    const body = times(lines, (i) => {
      const line = CODE[language][i % 5].replaceAll('@', () => this.pick(WORDS)).replace(/#(?=[):])/, () => this.int(999));
      const comment = i % 5 === (language === 'python' ? 4 : 3);
      return comment && i % 50 < 5 ? `${line} ${this.marker()}` : line;
    });
    return `\`\`\`${language}\n${body.join('\n')}\n\`\`\``;
  }

  /** The nth markdown block of an answer. Every block but a heading holds a marker. */
  block(n) {
    const prose = () => `${this.sentence()} See ${this.marker()} here. ${this.sentence()} ${this.sentence()}`;
    const list = (bullet) => times(4, (i) => `${bullet(i)} ${this.sentence()}`).join('\n') + ` See ${this.marker()}`;
    const row = (first) => `| ${first} | ${this.words(2)} | ${this.int(9999)} | ${this.words(1)} |`;
    const table = () =>
      ['| Name | Role | Count | State |', '|---|---|--:|---|', ...times(4, () => row(this.words(1))), row(this.marker())].join('\n');
    const kinds = [
      () => `## About ${this.words(3)}`,
      prose,
      () => list(() => '-'),
      () => this.fence(this.pick(Object.keys(CODE)), 10),
      prose,
      table,
      () => list((i) => `${i + 1}.`),
      () => `> ${prose()}`,
    ];
    return kinds[n % kinds.length]();
  }

  /** At least `count` tokens of mixed markdown, ending in a marker. */
  markdown(count, firstBlock = 0) {
    const tokens = [];
    for (let n = firstBlock; tokens.length < count; n++) tokens.push(...tokenize(`${this.block(n)}\n\n`));
    return [...tokens, ...this.#ending()];
  }

  codeBlock(lines) {
    return [...tokenize(`Here is the file.\n\n${this.fence('python', lines)}\n\n`), ...this.#ending()];
  }

  /** One block of `count` rows, items or sentences, with a marker in every hundredth. */
  longBlock(kind, count) {
    const cell = (i) => (i % 100 ? this.words(2) : this.marker());
    const text = {
      table: () => `| Name | Count | State |\n|---|--:|---|\n${times(count, (i) => `| ${cell(i)} | ${i} | ${this.words(1)} |\n`).join('')}`,
      list: () => times(count, (i) => `${i + 1}. ${cell(i)} ${this.words(3)}\n`).join(''),
      paragraph: () => times(count, (i) => `${this.sentence()} ${cell(i)}.`).join(' '),
    };
    return [...tokenize(`${text[kind]()}\n\n`), ...this.#ending()];
  }

  /** JSON of at least `bytes`, with a marker in its first and last field. */
  json(bytes) {
    const rows = [];
    for (let size = 0; size < bytes; size += JSON.stringify(rows.at(-1)).length + 1) {
      rows.push({ id: rows.length, title: this.words(4), score: this.int(1000) / 10, tags: this.words(3).split(' '), body: this.words(20) });
    }
    return JSON.stringify({ first: this.marker(), rows, last: this.marker() });
  }

  #ending = () => tokenize(`Done with ${this.marker()}`);
}

export const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
