import { defineText } from "$lib/language.svelte";

export const t = defineText({
  title: ["Settings", "设置"],
  language: ["Language", "语言"],
  languageHint: ["For the window, its messages and exported reports.", "用于窗口、提示信息和导出的报告。"],
  system: ["System", "跟随系统"],
  keyboard: ["Keyboard", "键盘"],
  switchScreen: ["Go to a screen", "切换页面"],
  run: ["Run the test", "开始测试"],
  search: ["Search the models", "搜索模型"],
  readChart: ["Read a focused chart's values", "逐个查看图表中的数值"],
});
