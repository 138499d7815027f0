// Draws the pipeline's stages and flows where pipeline.py has put them.
export default {
  props: { stages: Array, flows: Array, width: Number, height: Number, label: String },
  computed: {
    frame() {
      const [right, bottom] = ["x", "y"].map((axis) => Math.max(0, ...this.stages.map((stage) => stage[axis])));
      return `-3 -3 ${right + this.width + 6} ${bottom + this.height + 6}`;
    },
  },
  template: `
    <svg class="diagram" :viewBox="frame" role="group" :aria-label="label">
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
        <path d="M0 0 8 4 0 8z" />
      </marker>
      <polyline v-for="points in flows" :points="points.join(' ')" marker-end="url(#arrow)" />
      <component :is="stage.href ? 'a' : 'g'" v-for="stage in stages" :key="stage.id" :href="stage.href"
        :class="['stage', stage.kind, stage.tone]" :transform="'translate(' + stage.x + ' ' + stage.y + ')'">
        <rect :width="width" :height="height" :rx="stage.kind === 'task' ? 9 : 20" />
        <text x="16" y="24" class="title">{{ stage.title }}</text>
        <text v-for="(line, number) in stage.lines" x="16" :y="43 + 17 * number">{{ line }}</text>
        <path v-if="stage.href" class="opens" :d="'M' + (width - 20) + ' 15l5 5-5 5'" />
      </component>
    </svg>`,
};
