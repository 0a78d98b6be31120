import { defineText } from "./language.svelte";

/** Words that every screen shares. */
export const common = defineText({
  cancel: ["Cancel", "取消"],
  close: ["Close", "关闭"],
  save: ["Save", "保存"],
  edit: ["Edit", "编辑"],
  delete: ["Delete", "删除"],
  undo: ["Undo", "撤销"],
  back: ["Back", "返回"],
  stop: ["Stop", "停止"],
  copy: ["Copy", "复制"],
  copied: ["Copied", "已复制"],
  export: ["Export", "导出"],
  options: ["Options", "选项"],
  model: ["Model", "模型"],
  provider: ["Provider", "服务商"],
  retry: ["Try again", "重试"],
  enterOpens: ["Enter opens it", "按回车键打开"],
  enterCloses: ["Open; Enter closes it", "已展开，按回车键收起"],
  loading: ["Loading…", "加载中…"],
  simulated: ["Simulated", "模拟"],
  notMeasured: ["Not measured", "未测量"],
  charsPerSecond: ["chars/s", "字符/s"],
  noGrade: ["No grade", "无评级"],
  grade: (grade: string) => [`Grade ${grade}`, `评级 ${grade}`],
  partialGrade: (grade: string) => [
    `Grade ${grade}, partial: some metrics were not measured`,
    `评级 ${grade}（不完整：部分指标未测量）`,
  ],
  consentTitle: ["Go ahead?", "是否继续？"],
  consent: ["Go ahead", "继续"],
  savedTo: (path: string) => [`Saved to ${path}`, `已保存到 ${path}`],
  fileTooLarge: (name: string, limit: number) => [
    `${name} is larger than ${limit} MB. Use the command line for a file of this size.`,
    `${name} 超过 ${limit} MB，请使用命令行处理这么大的文件。`,
  ],
});
