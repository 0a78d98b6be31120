import { mount } from "svelte";
import App from "./frame/App.svelte";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";

mount(App, { target: document.body });
