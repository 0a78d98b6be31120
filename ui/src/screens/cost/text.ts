import { defineText } from "$lib/language.svelte";

export const t = defineText({
  prices: ["Prices", "价格"],
  hint: [
    "US dollars a million tokens. A price that you type outranks every other; clear it to go back.",
    "单位为美元/百万 token。手动填写的价格优先于其他来源；清空即可恢复。",
  ],
  input: ["Input", "输入"],
  cached_input: ["Cached input", "缓存输入"],
  output: ["Output", "输出"],
  reasoning: ["Reasoning", "推理"],
  source: ["From", "来源"],
  rateOf: (rate: string, model: string) => [`${rate} price of ${model}`, `${model} 的${rate}价格`],
  needsBoth: (model: string) => [
    `Give both an input and an output price for ${model}.`,
    `请同时填写 ${model} 的输入价格和输出价格。`,
  ],
  fetch: ["Fetch prices from models.dev", "从 models.dev 获取价格"],
  fetched: (when: string) => [`Fetched ${when}`, `获取于 ${when}`],
});
