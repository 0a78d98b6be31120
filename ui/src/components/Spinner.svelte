<!-- @component Shows that something is under way. -->
<script lang="ts"></script>

<span aria-hidden="true"></span>

<style>
  span {
    flex: none;
    display: inline-block;
    width: 13px;
    height: 13px;
    margin: 1px;
    border: 1.5px solid currentColor;
    border-right-color: transparent;
    border-radius: 50%;
    /* Few steps, so that waiting takes little processor time from a measurement. */
    animation: turn 1s steps(8) infinite;
  }

  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
