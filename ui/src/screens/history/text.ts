import { defineText, plural } from "$lib/language.svelte";

export const t = defineText({
  title: ["History", "历史"],
  emptyTitle: ["No runs yet", "还没有运行记录"],
  emptyHint: [
    "Every test, comparison and monitor check is kept here, with trends and changes over time.",
    "每次测试、对比和监控检查都会保存在这里，并显示随时间的趋势与变化。",
  ],
  runTest: ["Run a test", "运行测试"],
  fillDemo: ["Fill a month of simulated history", "生成一个月的模拟历史"],
  deleteSimulated: ["Delete all simulated runs", "删除全部模拟运行"],
  more: ["More", "更多"],
  source: ["Real or simulated", "真实或模拟"],
  real: ["Real", "真实"],
  simulatedHint: ["Made up by the demo. No real model was measured.", "由演示生成，未测量任何真实模型。"],

  view: ["View", "视图"],
  runs: ["Runs", "运行记录"],
  trends: ["Trends", "趋势"],
  period: ["Period", "时间段"],
  from: ["From", "从"],
  to: ["To", "到"],
  allProviders: ["All providers", "全部服务商"],
  allModels: ["All models", "全部模型"],
  prompt: ["Prompt", "提示词"],
  allPrompts: ["All prompts", "全部提示词"],
  location: ["Location", "位置"],
  allLocations: ["All locations", "全部位置"],
  here: ["This computer", "本机"],
  kind: ["Kind", "类型"],
  allKinds: ["All kinds", "全部类型"],
  clear: ["Clear filters", "清除筛选"],
  noMatchTitle: ["No run matches", "没有符合条件的运行"],
  noMatchHint: ["Try a longer period or fewer filters.", "请尝试更长的时间段或减少筛选条件。"],

  whySlow: ["Was it slow? See what was different:", "觉得慢？看看当时有何不同："],
  setUpMonitor: ["Set up a monitor", "设置监控"],
  showRuns: ["Show runs", "查看运行"],
  showTrend: ["Show trend", "查看趋势"],

  started: ["Started", "开始时间"],
  models: ["Models", "模型数"],
  result: ["Result", "结果"],
  select: (when: string) => [`Select ${when}`, `选择 ${when}`],
  selection: ["Selection", "选择"],
  selectHint: ["Tick two runs to see them side by side.", "勾选两次运行即可并排对比。"],
  selected: (count: number) => [`${count} selected`, `已选 ${count} 项`],
  newer: ["Newer", "较新"],
  older: ["Older", "较早"],
  actions: ["Actions", "操作"],
  note: ["Note", "备注"],
  addNote: ["Add a note", "添加备注"],
  editNote: ["Edit the note", "编辑备注"],
  notePlaceholder: ["On the hotel's Wi-Fi", "例如：使用酒店 Wi-Fi"],
  deleted: (count: number) => [`Deleted ${plural(count, "run")}`, `已删除 ${count} 次运行`],

  sideBySide: ["Side by side", "并排对比"],
  sideBySideHint: [
    "Medians. A change is called better or worse only where the 95 % intervals of the two means do not overlap.",
    "数值为中位数。只有两个均值的 95% 区间不重叠时，才判定为变好或变差。",
  ],
  change: ["Change", "变化"],
  everyFigure: ["Every metric", "全部指标"],
  better: ["better", "变好"],
  worse: ["worse", "变差"],

  figure: ["Metric", "指标"],
  trend: ["Trend", "趋势"],
  trendHint: ["Click a point to open its run.", "点击数据点可打开对应的运行。"],
  hasMore: [
    "Only the 12 lines measured last are drawn; choose a provider or a model to see others.",
    "只绘制了最近测量的 12 条线；请选择服务商或模型以查看其他。",
  ],
  changes: ["Changes", "变化"],
  changesHint: [
    "Lasting changes in first-token time and decode speed. The daily rhythm and single outliers do not count.",
    "首 token 时间和解码速度的持续变化。每日规律和个别离群值不算变化。",
  ],
  noChanges: [
    "None found in this period. It takes about ten runs of a model to see one.",
    "这段时间未发现变化。一个模型大约需要十次运行才能看出变化。",
  ],
  heatMap: ["By hour and weekday", "按小时和星期"],
  heatMapHint: ["In local time.", "按本地时间。"],
  line: ["Model on the map", "热力图的模型"],

  import: ["Import", "导入"],
  exportTitle: ["Export the history", "导出历史"],
  exportExplained: [
    "One file with every run, its prompts and its replies, and no keys. Import it on another computer to compare the two places.",
    "导出的文件包含每次运行及其提示词和回复，不含密钥。在另一台电脑上导入，即可对比两地的表现。",
  ],
  locationLabel: ["This computer's label", "本机的位置标签"],
  locationPlaceholder: ["office", "办公室"],
});

export const periods = defineText({
  all: ["All time", "全部时间"],
  hours: ["Last 3 hours", "最近 3 小时"],
  today: ["Today", "今天"],
  evening: ["Yesterday evening", "昨晚"],
  yesterday: ["Yesterday", "昨天"],
  week: ["Last 7 days", "最近 7 天"],
  month: ["Last 30 days", "最近 30 天"],
  custom: ["From … to …", "自定义…"],
});

export const states = defineText({
  running: ["Running", "进行中"],
  stopped: ["Stopped", "已停止"],
  interrupted: ["Interrupted", "已中断"],
});
