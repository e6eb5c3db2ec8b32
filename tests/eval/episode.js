// Added to a MiniWoB++ page. It starts one seeded episode with no time limit, and posts the page's own reward.
(seed, rewardPath) => {
  // The original's agent is shown none of these.
  const style = document.head.appendChild(document.createElement("style"));
  style.textContent = "#reward-display, #click-canvas { display: none !important }";

  const endEpisode = core.endEpisode;
  core.endEpisode = (...ending) => {
    const wasRunning = core.EP_TIMER !== null;
    endEpisode(...ending);
    if (!wasRunning) return;
    core.cover_div.onclick = null;
    core.cover_div.textContent = "ENDED";
    // It blocks, so that the reward is in before the agent can leave the page.
    const request = new XMLHttpRequest();
    request.open("POST", rewardPath, false);
    request.send(String(WOB_RAW_REWARD_GLOBAL));
  };

  addEventListener("load", () => {
    Math.seedrandom(seed);
    core.setDataMode("train");
    core.startEpisodeReal();
    // The id stays in EP_TIMER, which is how the page knows that an episode is under way.
    clearTimeout(core.EP_TIMER);
    core.clearTimer();
  });
};
