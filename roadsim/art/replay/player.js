// Plays the reels of reel.py. It knows nothing of traffic: it lays tiles and places sprites.
const CHUNK_PX = 512; // of ground on one canvas, since phones refuse large ones
const MOST_PX_PER_M = 54;
const NAME_GAP_PX = 260; // between two of one name

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const remembered = (map, key, make) => map.get(key) ?? map.set(key, make()).get(key);

async function inflate(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function unpack(text) {
  const bytes = await inflate(text), n = bytes.length / 4, numbers = new Int32Array(n), arrays = [];
  for (let i = 0; i < n; i++) {
    const zigzag = bytes[i] | bytes[n + i] << 8 | bytes[2 * n + i] << 16 | bytes[3 * n + i] << 24;
    numbers[i] = zigzag >>> 1 ^ -(zigzag & 1);
  }
  for (let i = 0; i < n; i += numbers[i] + 1) arrays.push(numbers.subarray(i + 1, i + 1 + numbers[i]));
  return arrays;
}

function summed(differences) {
  for (let i = 1; i < differences.length; i++) differences[i] += differences[i - 1];
  return differences;
}

// `paint` fills its pixels, each of which is four bytes of RGBA.
function picture(width, height, paint) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const image = new ImageData(width, height);
  paint(new Uint32Array(image.data.buffer));
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// One reel on one canvas.
class View {
  static async of(figure) {
    const reel = JSON.parse(figure.querySelector("script").textContent), view = new View();
    Object.assign(view, reel, reel.rules, { canvas: figure.querySelector("canvas"), tiles: [] });
    view.pen = view.canvas.getContext("2d");
    view.sheet = await inflate(reel.sheet);
    for (const light in reel.colors) view.colors[light] = new Uint32Array((await inflate(reel.colors[light])).buffer);
    for (const backdrop of view.backdrops) {
      const pixels = await inflate(backdrop.tiles), size = view.tilePx ** 2;
      for (let at = 0; at < pixels.length; at += size) view.tiles.push(pixels.subarray(at, at + size));
      [backdrop.cells] = await unpack(backdrop.cells);
      for (const path of ["decks", "shadows"]) backdrop[path] = new Path2D(backdrop[path]);
    }
    return view;
  }

  // Only one clip is unpacked at a time. See clips.py for what it holds.
  async seek(timeS) {
    const sample = timeS / this.sampleS + 1e-9, clip = this.clips.findLast((each) => each.from <= sample);
    if (clip !== this.clip) {
      const [paths, parts, counts, movers, worn] = await unpack(clip.sprites);
      if (clip.light !== this.clip?.light || clip.backdrop !== this.clip?.backdrop) {
        [this.looks, this.chunks, this.shrunk] = [new Map(), new Map(), new Map()];
      }
      Object.assign(this, { clip, parts, worn, paths: summed(summed(paths)), movers: summed(movers), images: [] });
      [this.starts, this.backdrop] = [[0, ...summed(counts)], this.backdrops[clip.backdrop]];
    }
    this.sample = Math.min(Math.floor(sample - clip.from), clip.samples - 1);
    this.blend = sample - clip.from - this.sample;
  }

  draw(camera) {
    const { canvas, pen, backdrop } = this, [left, top, across, down] = backdrop.area.map((tiles) => tiles * this.tileM);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((px) => Math.round(px * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = (this.scale = camera.pxPerM * devicePixelRatio);
    this.originX = Math.round(width / 2 - (camera.x - this.offset[0] * this.tileM) * scale);
    this.originY = Math.round(height / 2 - (camera.y - this.offset[1] * this.tileM) * scale);
    const inMeters = () => pen.setTransform(scale, 0, 0, scale, this.originX, this.originY);
    const isFar = camera.pxPerM < this.dotsBelowPxPerM;
    pen.clearRect(0, 0, width, height);
    pen.save();
    inMeters();
    pen.beginPath();
    pen.rect(left, top, across, down);
    pen.clip();
    if (!isFar && this.drawSprites(0)) {
      inMeters();
      Object.assign(pen, { globalCompositeOperation: "source-atop", globalAlpha: this.deckShade }).fill(backdrop.shadows);
      Object.assign(pen, { globalCompositeOperation: "destination-out", globalAlpha: 1 }).fill(backdrop.decks);
    }
    pen.globalCompositeOperation = "destination-over";
    this.drawGround();
    pen.globalCompositeOperation = "source-over";
    this.drawNames(clamp(5.5 * Math.sqrt(camera.pxPerM), 11, 16) * devicePixelRatio);
    if (isFar) this.drawSprites(2, clamp(1.5 * camera.pxPerM, 0.7, 1) * this.farPxPerM / camera.pxPerM);
    else this.drawSprites(1);
    pen.restore();
  }

  drawGround() {
    const { pen, canvas } = this, [left, top, across, down] = this.backdrop.area, tilePx = this.tileM * this.scale;
    const px = Math.ceil(this.tilePx / 2 ** Math.max(0, Math.floor(Math.log2(this.tilePx / tilePx) + 0.3)));
    const side = Math.ceil(CHUNK_PX / px), chunks = new Map();
    const screenX = (x) => Math.round(this.originX + (left + x) * tilePx);
    const screenY = (y) => Math.round(this.originY + (top + y) * tilePx);
    pen.resetTransform();
    pen.imageSmoothingEnabled = tilePx < 2 * this.tilePx && tilePx !== px;
    for (let y = 0; y < down; y += side) {
      for (let x = 0; x < across; x += side) {
        const columns = Math.min(side, across - x), rows = Math.min(side, down - y), key = [px, x, y].join();
        const [x0, y0, x1, y1] = [screenX(x), screenY(y), screenX(x + columns), screenY(y + rows)];
        if (x1 < 0 || y1 < 0 || x0 > canvas.width || y0 > canvas.height) continue;
        chunks.set(key, this.chunks.get(key) ?? this.chunk(px, y * across + x, columns, rows));
        pen.drawImage(chunks.get(key), x0, y0, x1 - x0, y1 - y0);
      }
    }
    this.chunks = chunks;
  }

  chunk(px, corner, columns, rows) {
    const { cells, area } = this.backdrop;
    if (this.shrunk.size * px * px > 4e6 || this.shrunkPx !== px) [this.shrunk, this.shrunkPx] = [new Map(), px];
    return picture(columns * px, rows * px, (pixels) => {
      for (let i = 0; i < columns * rows; i++) {
        const column = i % columns, row = Math.floor(i / columns), number = cells[corner + row * area[2] + column];
        const tile = remembered(this.shrunk, number, () => this.tile(number, px));
        for (let y = 0, from = 0; y < px; y++) {
          for (let x = 0, to = ((row * px + y) * columns + column) * px; x < px; x++) pixels[to++] = tile[from++];
        }
      }
    });
  }

  // Each of its pixels is the mean of those that it stands for.
  tile(number, px) {
    const indices = this.tiles[number], colors = this.colors[this.clip.light], sums = new Uint32Array(4 * px * px);
    for (let y = 0, from = 0; y < this.tilePx; y++) {
      for (let x = 0, row = px * (y * px / this.tilePx | 0); x < this.tilePx; x++) {
        const color = colors[256 * this.groundRow + indices[from++]], to = 4 * (row + (x * px / this.tilePx | 0));
        sums[to] += color & 255, sums[to + 1] += color >> 8 & 255, sums[to + 2] += color >> 16 & 255, sums[to + 3]++;
      }
    }
    const bytes = new Uint8ClampedArray(sums.length);
    for (let i = 0; i < sums.length; i++) bytes[i] = i % 4 === 3 ? 255 : sums[i] / sums[i | 3];
    return new Uint32Array(bytes.buffer);
  }

  drawNames(fontPx) {
    const { pen, canvas, scale } = this, gap = NAME_GAP_PX * devicePixelRatio, written = new Map(), plateH = 1.3 * fontPx;
    Object.assign(pen, { font: `600 ${fontPx}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    for (const [name, [x0, y0, x1, y1]] of this.backdrop.names) {
      const room = Math.hypot(x1 - x0, y1 - y0) * scale;
      if (room < name.length * fontPx / 3) continue; // which saves measuring most
      const { width, spots } = remembered(written, name, () => ({ width: pen.measureText(name).width, spots: [] }));
      const count = room < width ? 0 : Math.ceil(room / (2 * gap + width)), aside = plateH / 2 / room;
      const angle = (Math.atan2(y1 - y0, x1 - x0) + 1.53 * Math.PI) % Math.PI - 0.53 * Math.PI; // never upside down
      for (let nth = 0.5; nth < count; nth++) {
        const x = this.originX + (x0 + (x1 - x0) * nth / count + (y1 - y0) * aside) * scale;
        const y = this.originY + (y0 + (y1 - y0) * nth / count - (x1 - x0) * aside) * scale;
        if (spots.some((spot) => Math.hypot(spot.x - x, spot.y - y) < gap)) continue;
        spots.push({ x, y });
        if (x < -width || y < -width || x > canvas.width + width || y > canvas.height + width) continue;
        pen.setTransform(Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle), x, y);
        pen.beginPath();
        pen.roundRect(-(width + fontPx) / 2, -plateH / 2, width + fontPx, plateH, fontPx / 4);
        Object.assign(pen, { fillStyle: "#183468" }).fill();
        Object.assign(pen, { fillStyle: "#fff" }).fillText(name, 0, 0);
      }
    }
  }

  // Returns how many the layer has.
  drawSprites(layer, enlargement = 1) {
    const { pen, canvas, paths, parts, blend } = this, [first, end] = this.starts.slice(3 * this.sample + layer);
    const unitPx = this.scale / this.unitsPerM, radians = 2 * Math.PI / this.unitsPerTurn;
    const axis = paths.length / 4, kinds = parts.length / 11, along = (at) => paths[at] + (paths[at + 1] - paths[at]) * blend;
    pen.imageSmoothingEnabled = this.scale < 12;
    for (let i = first; i < end; i++) {
      const at = this.movers[i] * (this.clip.samples + 1) + this.sample, part = this.worn[i];
      const field = (nth) => parts[nth * kinds + part];
      const facing = along(2 * axis + at) * radians, cos = Math.cos(facing), sin = Math.sin(facing);
      const x = this.originX + (along(at) + field(5) * cos - field(6) * sin) * unitPx;
      const y = this.originY + (along(axis + at) + field(5) * sin + field(6) * cos) * unitPx;
      const growth = along(3 * axis + at) / paths[3 * axis + at] || enlargement; // only a loose sprite has a length
      const length = field(7) * unitPx * growth, width = field(8) * unitPx * growth, reach = length + width;
      if (x < -reach || y < -reach || x > canvas.width + reach || y > canvas.height + reach) continue;
      const heading = facing + field(9) * radians, east = Math.cos(heading), south = Math.sin(heading);
      pen.setTransform(east * length, south * length, -south * width, east * width, x, y);
      pen.globalAlpha = field(10) / 255;
      pen.drawImage(this.images[part] ??= this.look(...[0, 1, 2, 3, 4].map(field)), -0.5, -0.5, 1, 1);
    }
    return end - first;
  }

  look(left, top, columns, rows, colorRow) {
    const colors = this.colors[this.clip.light].subarray(256 * colorRow);
    const color = (i) => colors[this.sheet[(top + Math.floor(i / columns)) * this.sheetPx + left + i % columns]];
    const make = () => picture(columns, rows, (pixels) => pixels.forEach((_, i) => (pixels[i] = color(i))));
    return remembered(this.looks, [...arguments].join(), make);
  }
}

const player = document.querySelector(".player"), isAlone = player.matches(".alone");
const views = await Promise.all([...player.querySelectorAll("figure")].map(View.of));
const controls = Object.fromEntries([...player.querySelectorAll("[name]")].map((each) => [each.name, each]));
player.classList.add("live");

// The camera

const { canvas: frame, backdrops, tileM, hour, dayS } = views.at(-1);
const [leftM, topM, acrossM, downM] = backdrops.at(-1).area.map((tiles) => tiles * tileM);
const camera = { x: leftM + acrossM / 2, y: topM + downM / 2, pxPerM: +player.dataset.pxPerM };

// The spot that is so many pixels from the middle stays where it is.
function zoom(factor, x = 0, y = 0) {
  const whole = Math.min(frame.clientWidth / acrossM, frame.clientHeight / downM, MOST_PX_PER_M), former = camera.pxPerM;
  camera.pxPerM = clamp(former * factor, Math.min(whole, former || whole), MOST_PX_PER_M);
  const shift = former && 1 - camera.pxPerM / former;
  pan(x * shift, y * shift);
}

function pan(xPx, yPx) {
  const within = (m, fromM, sizeM, px) => {
    const halfM = Math.min(px / camera.pxPerM, sizeM) / 2;
    return clamp(m, fromM + halfM, fromM + sizeM - halfM);
  };
  camera.x = within(camera.x - xPx / camera.pxPerM, leftM, acrossM, frame.clientWidth);
  camera.y = within(camera.y - yPx / camera.pxPerM, topM, downM, frame.clientHeight);
}

for (const { canvas } of views) {
  const pointers = new Map();
  const spot = (event) => ({ x: event.offsetX - canvas.clientWidth / 2, y: event.offsetY - canvas.clientHeight / 2 });
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, spot(event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const from = pointers.get(event.pointerId), to = spot(event);
    if (!from) return;
    const other = [...pointers.values()].find((each) => each !== from);
    const apart = (at) => Math.hypot(at.x - other.x, at.y - other.y) + 1;
    if (other) zoom(apart(to) / apart(from), (from.x + other.x) / 2, (from.y + other.y) / 2);
    pan((to.x - from.x) / pointers.size, (to.y - from.y) / pointers.size);
    pointers.set(event.pointerId, to);
  };
  canvas.ondblclick = (event) => zoom(2, spot(event).x, spot(event).y);
  canvas.onwheel = (event) => {
    if (!isAlone && !event.ctrlKey && !player.matches(":focus-within")) return; // the reader is scrolling past
    event.preventDefault();
    const px = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1); // Ctrl is a touchpad's pinch
    zoom(2 ** -clamp(px / 300, -0.5, 0.5), spot(event).x, spot(event).y);
  };
}

// The clock

const endS = +controls.time.max;
let timeS = 0, isPlaying = false, isScrubbing = false, isInSight = true;

function play(shall) {
  isPlaying = shall;
  controls.play.setAttribute("aria-label", shall ? "Pause" : "Play");
}

function clockText() {
  const sixties = (count) => `${Math.floor(count / 60)}:${String(Math.floor(count % 60)).padStart(2, "0")}`;
  const onMap = hour === null ? "" : `\n${sixties((hour + 24 * timeS / dayS) % 24 * 60)} in town`;
  return `${sixties(timeS)} / ${sixties(endS)}${onMap}`;
}

const skip = (byS) => (timeS = clamp(timeS + byS, 0, endS));
const faster = (by) => (controls.speed.selectedIndex = clamp(controls.speed.selectedIndex + by, 0, controls.speed.length - 1));
const keys = {
  " ": (controls.play.onclick = () => play(!isPlaying)),
  "+": (controls.in.onclick = () => zoom(2)),
  "-": (controls.out.onclick = () => zoom(1 / 2)),
  "=": () => zoom(2),
  ArrowLeft: () => skip(-5),
  ArrowRight: () => skip(5),
  ArrowUp: () => faster(1),
  ArrowDown: () => faster(-1),
};
(isAlone ? document : player).onkeydown = (event) => {
  const isForControl = event.key === " " ? event.target.matches("button:focus-visible") : event.target.matches("select");
  if (!keys[event.key] || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keys[event.key]();
};
controls.time.oninput = () => ([timeS, isScrubbing] = [+controls.time.value, true]);
controls.time.onchange = controls.time.onpointerup = () => (isScrubbing = false);
new IntersectionObserver((changes) => (isInSight = changes.at(-1).isIntersecting)).observe(player);
new ResizeObserver(() => zoom(1)).observe(frame);

zoom(1);
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
for (let thenMs = performance.now(), drawn; ; ) {
  await new Promise(requestAnimationFrame);
  const nowMs = performance.now(), passedS = Math.min(1, (nowMs - thenMs) / 1000);
  thenMs = nowMs;
  if (!isInSight) continue;
  if (isPlaying && !isScrubbing) timeS = (timeS + passedS * controls.speed.value) % endS;
  const shownS = timeS, state = [shownS, ...Object.values(camera), frame.clientWidth, frame.clientHeight, devicePixelRatio].join();
  if (state === drawn) continue;
  await Promise.all(views.map((view) => view.seek(shownS)));
  for (const view of views) view.draw(camera);
  [drawn, controls.time.value, controls.clock.value] = [state, timeS, clockText()];
}
