from PIL import Image


def write_pcx(path, indices, palette):
    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes().ljust(768, b"\0"))
    image.save(path, "PCX")
