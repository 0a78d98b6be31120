<script lang="ts">
  import { Menu } from "$components";
  import { call } from "$lib/call";
  import { copy, saveAs } from "$lib/feedback.svelte";
  import { language } from "$lib/language.svelte";
  import { common } from "$lib/text";
  import { look } from "$lib/theme.svelte";
  import { t } from "./text";

  const FORMATS = ["html", "markdown", "csv", "json", "png", "svg"] as const;
  const PICTURE_WIDTH = 900;

  let { id, weights }: { id: string; weights: string | null } = $props();
  const items = $derived([
    {
      label: t.copyMarkdown,
      action: () => copy(call("run_as_text", { id, weights, format: "markdown", language: language.current })),
    },
    ...FORMATS.map((format) => {
      const file = `tokenpace-${id}.${format === "markdown" ? "md" : format}`;
      const action = () => saveAs(file, "export_run", { id, weights, format, look: look(PICTURE_WIDTH) });
      return { label: t[format], action };
    }),
  ]);
</script>

<Menu label={common.export} icon="download" {items} />
