from roadsim.base import assets
from roadsim.base.files import write_bytes
from tiles.painter import palettes
from tiles.painter.gallery import all_images
from tiles.painter.pcx import write_pcx


def main() -> None:
    for name, palette in palettes.SEASONS.items():
        write_bytes(assets.PALETTES / f"{name}.pal", palettes.as_jasc(palette))
    images = all_images()
    for name, pixels in images.items():
        (assets.TILES / name).parent.mkdir(exist_ok=True)
        write_pcx(assets.TILES / name, pixels, palettes.SUMMER)
    print(f"Painted {len(images)} images and {len(palettes.SEASONS)} palettes.")


if __name__ == "__main__":
    main()
