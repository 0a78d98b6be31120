<!-- @component The first start: three ways in. -->
<script lang="ts">
  import { Icon, type IconName } from "$components";
  import { toastError } from "$lib/feedback.svelte";
  import logo from "../../../../icons/icon.svg";
  import { dialogs } from "../providers/dialogs.svelte";
  import { t as providers } from "../providers/text";
  import { raceDemo } from "./demo";
  import { t } from "./text";

  let starting = $state(false);

  function tryDemo() {
    starting = true;
    raceDemo()
      .catch(toastError)
      .finally(() => (starting = false));
  }
</script>

{#snippet way(icon: IconName, title: string, hint: string, onclick: () => void)}
  <button type="button" disabled={starting} {onclick}>
    <span class="icon"><Icon name={icon} size={18} /></span>
    <strong>{title}</strong>
    <span class="muted">{hint}</span>
  </button>
{/snippet}

<div class="welcome">
  <img src={logo} alt="" width="56" height="56" />
  <h1>{t.welcome}</h1>
  <p class="muted lead">{t.welcomeHint}</p>
  <div class="ways">
    {@render way("play", t.demo, t.demoHint, tryDemo)}
    {@render way("plus", providers.add, t.addHint, () => dialogs.add())}
    {@render way("computer", providers.look, t.lookHint, () => (dialogs.looking = true))}
  </div>
  <p class="small muted">{t.private}</p>
</div>

<style>
  .welcome {
    max-width: 800px;
    margin: auto;
    padding: 0 24px 40px;
    text-align: center;
  }

  h1 {
    margin: 12px 0 4px;
    font-size: 26px;
  }

  .lead {
    font-size: 14px;
  }

  .ways {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 14px;
    margin: 32px 0 24px;
  }

  button {
    display: flex;
    flex-direction: column;
    align-items: start;
    gap: 4px;
    padding: 18px;
    border: 1px solid var(--line);
    border-radius: var(--radius-large);
    background: var(--surface);
    text-align: left;
  }

  button:hover {
    border-color: var(--accent);
  }

  strong {
    font-size: 14px;
  }

  .icon {
    display: flex;
    margin-bottom: 10px;
    padding: 9px;
    border-radius: 9px;
    background: var(--accent-soft);
    color: var(--accent);
  }
</style>
