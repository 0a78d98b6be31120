import { defineText, plural } from "$lib/language.svelte";

export const t = defineText({
  title: ["Test", "测试"],
  subtitle: ["Tick models, and race them.", "勾选模型，让它们同场比较。"],
  measure: ["What to measure", "测量内容"],
  ping: ["Ping", "连通"],
  stream: ["Stream", "流式"],
  full: ["Full", "完整"],
  pingHint: ["One word from each model: is it alive? No grade.", "每个模型只回答一个词，检查是否可用。不评级。"],
  streamHint: ["First answer, speed and freezes. The grade is partial.", "首个回答、速度与卡顿。给出部分评级。"],
  fullHint: [
    "First answer, speed, freezes and whether it follows a format: the full grade.",
    "首个回答、速度、卡顿，以及是否遵守格式：给出完整评级。",
  ],
  rounds: ["Rounds", "轮数"],
  cap: ["Output tokens", "输出 token 上限"],
  timeout: ["Time limit (s)", "时限（秒）"],
  promptLanguage: ["Prompts in", "提示词语言"],
  prompt: ["Your own prompt", "自定义提示词"],
  promptPlaceholder: ["Three short paragraphs about summer meadows", "写三小段关于夏日草地的文字"],
  warmup: ["Warm up with a ping", "先用连通请求预热"],
  reset: ["Reset the options", "重置选项"],
  changed: ["changed", "已修改"],
  requests: (total: number) => [plural(total, "request"), `${total.toLocaleString("en")} 个请求`],
  perModel: (each: number) => [`${each} for each model`, `每个模型 ${each} 个`],
  tickFirst: ["Tick at least one model.", "请至少勾选一个模型。"],
  run: ["Run", "开始测试"],
  manyTitle: (count: number) => [`Send ${plural(count, "request")}?`, `发送 ${count} 个请求？`],
  many: ["They go to a provider that may charge for them.", "这些请求会发给可能收费的服务商。"],
  watch: (done: number, total: number) => [`Watch the race · ${done}/${total}`, `查看进度 · ${done}/${total}`],

  welcome: ["Which model should you use?", "该用哪个模型？"],
  welcomeHint: [
    "Tokenpace races LLM endpoints, grades them, and tells you when they change.",
    "Tokenpace 让大模型接口同场比速、为其评级，并在它们变化时通知你。",
  ],
  demo: ["Try the demo", "试用演示"],
  demoHint: ["Race simulated models for half a minute. It needs no key.", "用半分钟看模拟模型同场比速，无需密钥。"],
  addHint: ["Choose a preset, or paste a URL or a curl command.", "选择预设，或粘贴 URL、curl 命令。"],
  lookHint: [
    "Find local servers, keys in the environment and OpenClaw's providers.",
    "查找本地服务、环境变量中的密钥和 OpenClaw 的服务商。",
  ],
  private: [
    "Nothing is contacted until you ask. Keys stay in your system's keyring.",
    "未经你的操作不会连接任何服务。密钥保存在系统密钥环中。",
  ],
});
