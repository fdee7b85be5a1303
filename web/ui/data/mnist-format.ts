/** The width and height of an MNIST image, in pixels. */
export const MNIST_IMAGE_SIZE = 28;
