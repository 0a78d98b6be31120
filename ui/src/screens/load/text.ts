import { defineText, plural } from "$lib/language.svelte";

export const t = defineText({
  title: ["Load", "负载"],
  subtitle: [
    "How many users a server carries, and how it slows with a long context.",
    "一台服务器能承载多少用户，以及长上下文会让它变慢多少。",
  ],
  newSweep: ["New sweep", "新建扫描"],
  sweepOver: ["Sweep over", "扫描维度"],
  concurrency: ["Streams", "并发数"],
  concurrencyHint: [
    "A stream is like one busy user: it asks again as soon as its reply has ended.",
    "每路并发相当于一位忙碌的用户：上一个回复结束后立即再次提问。",
  ],
  rate: ["Requests/s", "请求/秒"],
  rateHint: [
    "So many requests a second, however many are still running.",
    "按固定速率发出请求，不论还有多少尚未结束。",
  ],
  trace: ["Trace speed", "回放倍速"],
  traceHint: ["Recorded traffic, replayed at so many times its own speed.", "回放真实的流量记录，速度为原来的若干倍。"],
  context: ["Prompt tokens", "提示词 token"],
  contextHint: ["Ever longer prompts, to see the first token come later.", "提示词逐档加长，观察首 token 如何变慢。"],
  conversation: ["Turns", "对话轮次"],
  conversationHint: ["A conversation that grows turn by turn, as an agent's does.", "像智能体那样逐轮增长的对话。"],
  agents: ["Agents", "智能体数"],
  agentsHint: [
    "Agents at once, each working through the agent race's task with a growing context.",
    "同时工作的智能体，每个都执行智能体竞速的任务，上下文不断增长。",
  ],
  stepTarget: ["Target for each step after a task's first (optional)", "任务第一步之后各步的目标（可选）"],
  tasksAnAgent: ["Tasks for each agent", "每个智能体的任务数"],
  levels: ["Levels", "档位"],
  turns: ["Number of turns", "轮数"],
  requestsALevel: ["Requests a level", "每档请求数"],
  secondsALevel: ["Seconds a level", "每档时长（秒）"],
  openTrace: ["Open a trace", "打开流量记录"],
  traceForms: [
    "Mooncake's JSON Lines, or Azure's or BurstGPT's CSV.",
    "Mooncake 的 JSON Lines，或 Azure、BurstGPT 的 CSV。",
  ],
  speeds: ["Speeds", "倍速"],
  firstSeconds: ["Only the first (s)", "只取开头（秒）"],
  firstRequests: ["Only the first (requests)", "只取开头（请求数）"],
  cutPrompts: ["Cut prompts to (tokens)", "提示词截至（token）"],
  cutReplies: ["Cut replies to (tokens)", "回复截至（token）"],
  all: ["All", "全部"],
  conversations: ["Conversations", "对话数"],
  automatic: ["Automatic", "自动"],
  none: ["None", "无"],

  target: ["Target (optional)", "目标（可选）"],
  percent: ["Share of requests (%)", "请求占比（%）"],
  startWithin: ["Start within (s)", "开始时限（秒）"],
  streamAtLeast: ["Stream at least (tok/s)", "最低速度（token/秒）"],
  endWithin: ["End within (s)", "结束时限（秒）"],
  searchNeedsLimit: ["(set a limit above first)", "（请先在上方设定限值）"],
  noLimit: ["No limit", "不限"],
  search: ["Search for the most load that meets it", "搜索满足目标的最大负载"],

  prompts: ["Prompts", "提示词"],
  standardPrompt: ["Standard prompt", "标准提示词"],
  promptSetGone: (name: string) => [
    `The prompt set “${name}” was renamed or deleted, so the standard prompt is used. Choose another under Options.`,
    `提示词集“${name}”已被重命名或删除，将使用标准提示词。可在“选项”中另选。`,
  ],
  inputTokens: ["Pad prompts to (tokens)", "提示词填充至（token）"],
  maxTokens: ["Output cap (tokens)", "输出上限（token）"],
  shortestPrompt: ["Shortest prompt (tokens)", "最短提示词（token）"],
  lowestCap: ["Lowest cap (tokens)", "最低输出上限（token）"],
  allAlike: ["All alike", "全部相同"],
  rangeHint: [
    "With a shortest prompt or a lowest cap, each request draws its own from that range. Every model gets the same draws.",
    "填写最短提示词或最低输出上限后，每个请求会在该范围内抽取自己的长度；各模型抽到的结果相同。",
  ],
  fixedReplies: [
    "Make each reply run to its cap (llama.cpp, vLLM and SGLang)",
    "让每条回复都写满上限（llama.cpp、vLLM 和 SGLang）",
  ],
  timeout: ["Time limit (s)", "时限（秒）"],
  streamsAtOnce: ["Streams at once", "并发数"],
  mostStreams: ["Most streams at once", "并发上限"],
  cache: ["Prefix cache", "前缀缓存"],
  cold: ["Cold", "冷"],
  warm: ["Warm", "热"],
  arrivals: ["Gaps between requests", "请求间隔"],
  poisson: ["Random (Poisson)", "随机（泊松）"],
  constant: ["Constant", "固定"],
  maxCost: ["Spending cap (USD)", "花费上限（美元）"],
  burst: ["Start all streams at the same moment", "所有并发同时启动"],
  warmUp: ["Warm up first", "先预热"],

  start: ["Start sweep", "开始扫描"],
  chooseModel: ["Choose a model to begin.", "请先选择模型。"],
  chooseTrace: ["Open a trace to begin.", "请先打开流量记录。"],
  openEnded: ["As many requests as the server answers", "服务器能答多少就发多少"],
  lasts: (seconds: number) =>
    seconds < 120
      ? [`about ${Math.ceil(seconds)} s`, `约 ${Math.ceil(seconds)} 秒`]
      : seconds < 7200
        ? [`about ${Math.round(seconds / 60)} min`, `约 ${Math.round(seconds / 60)} 分钟`]
        : [`about ${Math.round(seconds / 3600)} h`, `约 ${Math.round(seconds / 3600)} 小时`],
  upTo: (requests: number, tokens: string) => [
    `Up to ${plural(requests, "request")} and ${tokens} tokens`,
    `最多 ${requests.toLocaleString("en")} 个请求、${tokens} 个 token`,
  ],

  recent: ["Recent sweeps", "最近的扫描"],
  noSweeps: ["No sweeps yet", "还没有扫描记录"],
  noSweepsHint: ["The demo's models need no key and cost nothing.", "演示模型无需密钥，也不产生费用。"],

  selftest: ["This computer", "本机"],
  selftestHint: [
    "Times a simulator whose real times are known, to show Tokenpace's own error here. It takes about ten seconds.",
    "对真实耗时已知的模拟器计时，得出 Tokenpace 在本机的自身误差。约需十秒。",
  ],
  runSelftest: ["Run self-test", "运行自检"],
  ttftError: ["First-token error", "首 token 误差"],
  latencyError: ["Latency error", "总延迟误差"],

  warmingUp: ["Warming up…", "正在预热…"],
  step: (round: number, planned: number | null) =>
    planned
      ? [`Level ${round} of ${planned}`, `第 ${round} 档，共 ${planned} 档`]
      : [`Search step ${round}`, `搜索第 ${round} 步`],
  ended: (requests: number) => [`${plural(requests, "request")} ended`, `已结束 ${requests} 个请求`],
  inThisLevel: (left: string) => [`${left} in this level`, `本档${left}`],
  open: ["Open requests", "进行中的请求"],
  figures: ["Figures shown", "统计量"],
  mean: ["Mean", "平均"],
  median: ["Median", "中位数"],
  requests: ["Requests", "请求数"],
  errors: ["Errors", "错误"],
  throughput: ["Throughput", "吞吐量"],
  throughputHint: [
    "Output tokens of all successful requests, over the time from the level's first start to its last end. In a timed level, those that arrived within its time.",
    "所有成功请求的输出 token 数，除以该档从首个请求开始到最后一个结束的时间。定时的档位只计该时长内到达的 token。",
  ],
  ttft: ["First token", "首 token"],
  ttftHint: ["From sending a request to its first generated text.", "从发出请求到收到第一段生成文本。"],
  tooFew: [
    "~ marks a percentile that the sample is too small for: p90 needs 10 requests, and p99 needs 100.",
    "~ 表示样本量不足以支撑该百分位：p90 需要 10 个请求，p99 需要 100 个。",
  ],
  knee: ["knee", "拐点"],
  kneeOrPast: ["at or past the knee", "已到或已过拐点"],
  kneeHint: ["The last level before requests clearly begin to wait.", "请求明显开始等待之前的最后一档。"],
  capacity: ["most on target", "达标上限"],
  lagged: ["client lag", "本机延迟"],
});
