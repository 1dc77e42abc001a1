// The views that a shader draws. Browsers allow few WebGL contexts, so one draws for all pictures, which copy from it.
import { isEquirect } from "#page/opening.js";
import { shownChannels } from "#page/voxels.js";

/** @import { Settings } from "#page/controls.js" */
/** @import { Volume } from "#page/voxels.js" */

export class Renderer {
  /**
   * Null without WebGL2.
   * @param {() => void} restored Called when the browser has taken the context away and given it back.
   */
  static create(restored) {
    const canvas = document.createElement("canvas");
    const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
    if (!gl) return null;
    const renderer = new Renderer(canvas, gl);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      renderer.programs.clear();
      renderer.textures.clear();
      restored();
    });
    return renderer;
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {WebGL2RenderingContext} gl
   */
  constructor(canvas, gl) {
    this.canvas = canvas;
    this.gl = gl;
    /** @type {Map<string, WebGLProgram>} */
    this.programs = new Map();
    /** @type {Map<Volume, WebGLTexture>} */
    this.textures = new Map();
    /** @type {number} */
    this.largestSide = gl.getParameter(gl.MAX_3D_TEXTURE_SIZE);
  }

  releaseTextures() {
    for (const texture of this.textures.values()) this.gl.deleteTexture(texture);
    this.textures.clear();
  }

  /** @param {string} view */
  program(view) {
    const gl = this.gl;
    let program = this.programs.get(view);
    if (program) return program;
    program = gl.createProgram();
    /** @type {[number, string[]][]} */
    const stages = [
      [gl.VERTEX_SHADER, ["screen.vert"]],
      [gl.FRAGMENT_SHADER, ["common.glsl", `${view}.frag`]],
    ];
    for (const [stage, files] of stages) {
      const shader = gl.createShader(stage);
      if (!shader) continue;
      gl.shaderSource(shader, files.map((file) => document.getElementById(file)?.textContent).join(""));
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) console.error(files, gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    this.programs.set(view, program);
    return program;
  }

  /** @param {Volume} volume */
  bind(volume) {
    const gl = this.gl;
    const known = this.textures.get(volume);
    const texture = known ?? gl.createTexture();
    gl.bindTexture(gl.TEXTURE_3D, texture);
    if (known) return;
    this.textures.set(volume, texture);
    const stored = [gl.R8, gl.RG8, gl.RGB8, gl.RGBA8][volume.channels.length - 1];
    const given = [gl.RED, gl.RG, gl.RGB, gl.RGBA][volume.channels.length - 1];
    const [width, height, depth] = volume.size;
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.texImage3D(gl.TEXTURE_3D, 0, stored, width, height, depth, 0, given, gl.UNSIGNED_BYTE, volume.bytes);
    gl.texParameteri(gl.TEXTURE_3D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R].forEach((wrap, axis) =>
      gl.texParameteri(gl.TEXTURE_3D, wrap, volume.tile[axis] ? gl.REPEAT : gl.CLAMP_TO_EDGE),
    );
  }

  /**
   * Fills `target` with the view that `settings` names.
   * @param {CanvasRenderingContext2D} target
   * @param {Volume} volume
   * @param {Settings} settings
   */
  draw(target, volume, settings) {
    const { gl, canvas } = this;
    if (gl.isContextLost()) return;
    const { width, height } = target.canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    const program = this.program(settings.view);
    gl.useProgram(program);
    this.bind(volume);

    const sources = shownChannels(volume, settings.channels);
    const isTinted = volume.channels.length === 1 && !volume.isMask;
    const diagonal = Math.hypot(...volume.size);
    // Voxels that do not loop along z cannot move through the box, so it turns instead.
    const turning = settings.view === "volume" && !volume.tile[2];
    const uniforms = {
      mixer: [0, 1, 2, 3].flatMap((channel) => sources.map((source) => Number(source === channel))),
      solid: [Number(sources[3] < 0)],
      grey: [Number(isTinted)],
      equirect: [Number(settings.view === "sphere" && isEquirect(volume))],
      phase: [turning ? 0.5 / volume.size[2] : settings.phase],
      tint: settings.tint,
      contrast: [isTinted ? settings.contrast : 1],
      single: [Number(sources[0] >= 0 && sources[0] === sources[1])],
      repeats: [settings.repeats],
      camera: Renderer.camera(settings.yaw + (turning ? 2 * Math.PI * settings.phase : 0), settings.pitch),
      normals: [Number(volume.vector)],
      box: volume.size.map((side) => Math.max((0.87 * side) / diagonal, 0.02)),
      size: volume.size,
      pixel: [1 / width],
      threshold: [settings.threshold],
      density: [settings.density],
    };
    for (const [name, values] of Object.entries(uniforms)) {
      const location = gl.getUniformLocation(program, name);
      if (values.length === 16) gl.uniformMatrix4fv(location, false, values);
      else if (values.length === 9) gl.uniformMatrix3fv(location, false, values);
      else if (values.length === 3) gl.uniform3fv(location, values);
      else gl.uniform1fv(location, values);
    }
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    target.drawImage(canvas, 0, 0);
  }

  /**
   * The right, up and back vectors of a camera that circles the volume.
   * @param {number} yaw
   * @param {number} pitch
   */
  static camera(yaw, pitch) {
    const { sin, cos } = Math;
    const right = [cos(yaw), 0, -sin(yaw)];
    const up = [-sin(yaw) * sin(pitch), cos(pitch), -cos(yaw) * sin(pitch)];
    const back = [sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch)];
    return [...right, ...up, ...back];
  }
}
