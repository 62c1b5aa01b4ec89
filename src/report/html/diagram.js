// The pane of pictures: it fits, zooms, lights what a step took and keeps that in view.
class DiagramPane {
  /** Below this scale, labels are too small to read. */
  static LEAST_FITTED_SCALE = 0.9;
  static MOST_FITTED_SCALE = 1.5;

  constructor(element) {
    this.element = element;
    this.pictures = [];
    this.chosenScale = null;
    new ResizeObserver(() => this.resize()).observe(element, {box: 'border-box'});
  }

  /** Each picture has a name, and either `svg` and `arrows`, or `whyNoSvg`. */
  show(pictures) {
    if (pictures === this.pictures) return;
    this.pictures = pictures;
    this.chosenScale = null;
    for (const picture of pictures) picture.figure ??= DiagramPane.makeFigure(picture);
    this.element.replaceChildren(...pictures.map(({figure}) => figure));
    this.resize();
  }

  static makeFigure({name, svg, whyNoSvg}) {
    const figure = document.createElement('figure');
    figure.appendChild(document.createElement('figcaption')).append(name);
    if (!svg) {
      figure.appendChild(document.createElement('p')).append(`No diagram: ${whyNoSvg}.`);
      return figure;
    }
    const picture = new DOMParser().parseFromString(svg, 'image/svg+xml').documentElement;
    for (const title of picture.querySelectorAll('title')) title.remove();
    for (const link of picture.querySelectorAll('a')) {
      link.parentNode.classList.add('label');
      link.replaceWith(...link.childNodes);
    }
    figure.append(picture);
    return figure;
  }

  /** `factor` multiplies the scale. With null the pictures fit the pane again. */
  zoom(factor) {
    this.chosenScale = factor && Math.min(4, Math.max(0.1, this.scale * factor));
    this.resize();
  }

  resize() {
    this.setScale(this.chosenScale ?? DiagramPane.MOST_FITTED_SCALE);
    const {element} = this;
    const overflows = () => element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight;
    while (!this.chosenScale && this.scale > DiagramPane.LEAST_FITTED_SCALE && overflows()) {
      this.setScale(Math.max(this.scale - 0.1, DiagramPane.LEAST_FITTED_SCALE));
    }
    this.follow();
  }

  setScale(scale) {
    this.scale = scale;
    for (const svg of this.element.querySelectorAll('svg')) {
      svg.setAttribute('width', svg.viewBox.baseVal.width * scale);
      svg.setAttribute('height', svg.viewBox.baseVal.height * scale);
    }
  }

  /** Lights the parts with these ids, and the arrows and labels of these transitions. */
  light(ids, transitions, faults = false) {
    for (const part of this.element.querySelectorAll('.lit')) part.classList.remove('lit', 'faults');
    const lightPart = (within, id) => {
      for (const part of within.querySelectorAll(`[id="${id}"]`)) {
        part.classList.add('lit');
        part.classList.toggle('faults', faults);
      }
    };
    for (const id of ids) lightPart(this.element, id);
    for (const {figure, arrows} of this.pictures) {
      for (const [arrow, labels] of (arrows ?? []).entries()) {
        for (const [label, own] of labels.entries()) {
          if (!own.some((each) => transitions.includes(each))) continue;
          for (const id of [`a${arrow}`, `a${arrow}-in`, `a_a${arrow}-${label}`]) lightPart(figure, id);
        }
      }
    }
    this.follow();
  }

  follow() {
    const lit = this.element.querySelector('.label.lit') ?? this.element.querySelector('.edge.lit, .node.lit');
    if (!lit) return;
    const [part, pane] = [lit, this.element].map((each) => each.getBoundingClientRect());
    const shift = (from, to) =>
      part[from] < pane[from] || part[to] > pane[to] ? (part[from] + part[to] - pane[from] - pane[to]) / 2 : 0;
    this.element.scrollBy(shift('left', 'right'), shift('top', 'bottom'));
  }
}

