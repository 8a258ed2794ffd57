// What the replay server plays and what the driver expects to see.
import { Writer, markersIn, times } from './content.mjs';

export const AGENT = { id: 'bench-agent', name: 'Bench Agent' };
export const TEAM = { id: 'bench-team', name: 'Bench Team' };
export const MEMBERS = times(8, (i) => ({ id: `member-${i + 1}`, name: `Member ${i + 1}` }));
export const MODEL = { model: 'replay', model_provider: 'Replay' };
export const EPOCH = 1_780_000_000;

/** `session` is opened first and `message` is then sent; with neither, the load itself is measured. */
export const WORKLOADS = {
  cold: {},
  'cold-throttled': { throttle: { cpu: 4, mbits: 10, latencyMs: 40 } },
  answer: { message: 'answer' },
  'long-answer': { message: 'long-answer' },
  'one-code-block': { message: 'one-code-block' },
  team: { message: 'team', team: true },
  'big-tool-result': { message: 'big-tool-result' },
  'history-100': { session: 'history-100' },
  'history-1000': { session: 'history-1000' },
  'answer-after-history': { session: 'history-100', message: 'answer' },
};

/** Far above the usual size. They run only when named with `--only`. */
export const LARGE = {
  'long-table': { message: 'long-table' },
  'long-list': { message: 'long-list' },
  'long-paragraph': { message: 'long-paragraph' },
  'long-reasoning': { message: 'long-reasoning' },
  'many-tools': { message: 'many-tools' },
  'many-members': { message: 'many-members', team: true },
};

export const SESSIONS = { 'history-100': 100, 'history-1000': 1000 };

const NO_PAUSE = Object.fromEntries(
  `requires_confirmation confirmed confirmation_note requires_user_input user_input_schema
   user_feedback_schema answered external_execution_required external_execution_silent
   approval_type approval_id parent_tool_call_id`.split(/\s+/).map((key) => [key, null]),
);

const toolCall = (w, tool_name, tool_args) => ({
  tool_call_id: `call_${w.uuid().slice(-12)}`, tool_name, tool_args, tool_call_error: null, result: null,
  metrics: null, child_run_id: null, stop_after_tool_call: false, created_at: EPOCH, ...NO_PAUSE,
});
const finished = (tool, result) =>
  ({ ...tool, tool_call_error: false, result, metrics: { start_time: EPOCH, end_time: EPOCH + 0.1, duration: 0.1 } });
const usage = (output) => ({ input_tokens: 120, output_tokens: output, total_tokens: 120 + output, time_to_first_token: 0.05 });

/** One run's events, each stamped with the millisecond at which it is due. */
class Run {
  content = '';
  tools = [];
  #tokens = 0;

  constructor(w, entity, parent) {
    const kind = entity === TEAM ? 'team' : 'agent';
    this.prefix = entity === TEAM ? 'Team' : '';
    this.frames = parent?.frames ?? [];
    this.at = this.start = parent?.at ?? 0;
    this.ids = { [`${kind}_id`]: entity.id, [`${kind}_name`]: entity.name, run_id: w.uuid(), parent_run_id: parent?.ids.run_id };
    this.emit('RunStarted', MODEL);
    this.emit('ModelRequestStarted', MODEL);
    this.at += 50;
  }

  emit(event, fields) {
    this.frames.push({ at: this.at, event: { event: this.prefix + event, ...this.ids, nested_depth: 0, ...fields } });
  }

  say(tokens, perSecond) {
    const agentOnly = this.prefix ? {} : { workflow_agent: false };
    for (const content of tokens) {
      this.at += 1000 / perSecond;
      this.emit('RunContent', { content, ...agentOnly, content_type: 'str', reasoning_content: '', model_provider_data: { id: 'cmpl-replay' } });
    }
    this.content += tokens.join('');
    this.#tokens += tokens.length;
    return this;
  }

  think(tokens, perSecond) {
    for (const reasoning_content of tokens) {
      this.at += 1000 / perSecond;
      this.emit('RunContent', { content_type: 'str', reasoning_content });
    }
    return this;
  }

  /** Calls a tool; `work` advances the clock and returns the completed call. */
  call(tool, work) {
    this.emit('ModelRequestCompleted', { ...MODEL, ...usage(this.#tokens) });
    this.emit('ToolCallStarted', { tool });
    this.tools.push(work());
    this.emit('ToolCallCompleted', { content: `${tool.tool_name}() completed in 0.1000s. `, tool: this.tools.at(-1) });
    this.emit('ModelRequestStarted', MODEL);
    return this;
  }

  search(w, result, ms = 100) {
    const tool = toolCall(w, 'search_records', { query: w.words(3) });
    return this.call(tool, () => {
      this.at += ms;
      return finished(tool, result);
    });
  }

  end() {
    this.metrics = { ...usage(this.#tokens), duration: (this.at - this.start) / 1000 };
    this.emit('ModelRequestCompleted', { ...MODEL, ...usage(this.#tokens) });
    this.emit('RunContentCompleted');
    this.emit('RunCompleted', { content: this.content, content_type: 'str', session_state: {}, metrics: this.metrics });
    return this;
  }
}

function teamRun(w, members = MEMBERS) {
  const leader = new Run(w, TEAM);
  const tool = toolCall(w, 'delegate_task_to_members', { task: w.words(12) });
  leader.call(tool, () => {
    leader.members = members.map((entity) => {
      const member = new Run(w, entity, leader);
      member.at += w.int(50);
      member.search(w, JSON.stringify({ hits: w.words(100) })).search(w, JSON.stringify({ hits: w.words(100) }));
      return member.say(w.markdown(500), 100).end();
    });
    leader.at = Math.max(...leader.members.map((member) => member.at));
    return finished(tool, leader.members.map((m) => `Agent ${m.ids.agent_name}: ${m.content}`).join('\n'));
  });
  return leader.say(w.markdown(400), 200).end();
}

const RUNS = {
  answer: (w) => new Run(w, AGENT).say(w.markdown(2000), 200).end(),
  'long-answer': (w) => new Run(w, AGENT).say(w.markdown(20_000), 2000).end(),
  'one-code-block': (w) => new Run(w, AGENT).say(w.codeBlock(2000), 2000).end(),
  'big-tool-result': (w) => new Run(w, AGENT).search(w, w.json(5_000_000)).say(w.markdown(400), 200).end(),
  team: teamRun,
  'long-table': (w) => new Run(w, AGENT).say(w.longBlock('table', 5000), 4000).end(),
  'long-list': (w) => new Run(w, AGENT).say(w.longBlock('list', 5000), 4000).end(),
  'long-paragraph': (w) => new Run(w, AGENT).say(w.longBlock('paragraph', 2000), 4000).end(),
  'long-reasoning': (w) => new Run(w, AGENT).think(w.markdown(20_000), 2000).say(w.markdown(400), 200).end(),
  'many-tools': (w) => times(1000, () => w.words(20)).reduce((run, hits) => run.search(w, hits, 10), new Run(w, AGENT)).say(w.markdown(400), 200).end(),
  'many-members': (w) => teamRun(w, times(50, (i) => ({ id: `member-${i + 1}`, name: `Member ${i + 1}` }))),
};

/** A run as `GET /sessions/{id}/runs` returns it. */
export function stored(run, session_id, input, createdAt) {
  const { agent_id, team_id, run_id, parent_run_id = '' } = run.ids;
  const message = (role, content, more) => ({ role, content, from_history: false, stop_after_tool_call: false, created_at: createdAt, ...more });
  const toolMessages = run.tools.flatMap(({ tool_call_id, tool_name, tool_args, result }) => [
    message('assistant', undefined, {
      tool_calls: [{ id: tool_call_id, type: 'function', function: { name: tool_name, arguments: JSON.stringify(tool_args) } }],
    }),
    message('tool', result, { tool_call_id, tool_name, tool_args, tool_call_error: false }),
  ]);
  // A top-level run keeps its events and its members' events, all but the content deltas.
  const events = run.frames.filter(({ event }) => !event.event.endsWith('RunContent')).map(({ event }) => ({ created_at: createdAt, ...event, session_id }));
  return {
    run_id, parent_run_id, agent_id, team_id, status: 'COMPLETED', run_input: input, content: run.content,
    run_response_format: 'text', reasoning_content: '', reasoning_steps: [], metrics: run.metrics,
    messages: [message('user', input), ...toolMessages, message('assistant', run.content)],
    tools: run.tools.length ? run.tools : undefined, events: parent_run_id ? undefined : events,
    references: [], reasoning_messages: [], images: [], videos: [], audio: [], files: [],
    created_at: new Date(createdAt * 1000).toISOString().replace('.000', ''),
  };
}

/**
 * The run that `message` asks for (anything unknown gets a short reply).
 * `text` are the markers of the answer itself, `detail` those of member answers and tool results,
 * and `checkpoints` the markers whose delay is timed; the last one is the sentinel.
 */
export function script(seed, message, turn = 0) {
  const w = new Writer(`${seed}/${message}/${turn}`);
  const run = Object.hasOwn(RUNS, message) ? RUNS[message](w) : new Run(w, AGENT).say(w.markdown(10, 1), 200).end();
  const frames = run.frames.sort((a, b) => a.at - b.at);
  const timed = frames
    .filter(({ event }) => event.run_id === run.ids.run_id && event.event.endsWith('RunContent'))
    .flatMap(({ at, event }) => markersIn(event.content ?? '').map((word) => ({ word, at })));
  return {
    run,
    frames,
    text: markersIn(run.content),
    detail: run.tools.flatMap((tool) => markersIn(tool.result)),
    checkpoints: [0.25, 0.5, 0.75, 1].map((share) => timed[Math.floor(share * (timed.length - 1))]),
  };
}

/** A stored session: answers of about 200 tokens, every fourth with a tool call. */
export function history(seed, id) {
  const w = new Writer(`${seed}/${id}`);
  const runs = times(SESSIONS[id], (i) => {
    const run = new Run(w, AGENT);
    if (i % 4 === 0) run.search(w, JSON.stringify({ hits: w.words(100) }));
    return stored(run.say(w.markdown(150, i), 200).end(), id, `Question ${i + 1}: ${w.words(8)}?`, EPOCH + i * 60);
  });
  return { runs, text: runs.map((run) => markersIn(run.content).at(-1)) };
}
