<!-- @component What each agent of a sweep does. -->
<script lang="ts">
  import { Count, Field } from "$components";
  import type { AgentTask } from "$lib/bindings";
  import { t as race } from "$screens/agent/text";
  import { t } from "./text";

  let { task = $bindable() }: { task: AgentTask } = $props();
</script>

<Field label={race.context}>
  <Count min="1" bind:value={() => task.context || null, (tokens) => (task.context = tokens ?? 0)} />
</Field>
<Field label={race.steps}>
  <Count min="1" bind:value={() => task.steps || null, (steps) => (task.steps = steps ?? 0)} />
</Field>
<Field label={t.tasksAnAgent}><Count min="1" bind:value={task.tasks} placeholder={t.automatic} /></Field>
