// Lines of text, each with a mark or none. It opens at the first marked one.
export default {
  props: { lines: Array, label: String, follow: Boolean },
  template: `
    <div class="listing" tabindex="0" role="group" :aria-label="label">
      <component :is="mark ? 'mark' : 'div'" v-for="[text, mark] in lines" :class="mark">{{ text }}</component>
    </div>`,
  mounted() {
    const marked = this.$el.querySelector("mark");
    if (marked && this.follow) this.$el.scrollTop = marked.offsetTop - this.$el.clientHeight / 3;
  },
};
