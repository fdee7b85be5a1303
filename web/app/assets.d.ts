/** The URL of a static asset that the build copies into the site. */
declare module '*?url' {
  const url: string;
  export default url;
}
