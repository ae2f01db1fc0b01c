//! The grey levels of a JPEG or PNG file.

use std::io::Cursor;

use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

/// The most pixels along a frame's side.
pub(crate) const MAX_SIDE: usize = 16_384;

/// The width, and the rows end to end.
type Decoded = Result<(usize, Vec<u8>), Box<dyn std::error::Error>>;

pub(crate) fn decode(bytes: &[u8]) -> Decoded {
    match bytes {
        [] => Err("the file is empty".into()),
        [0xff, 0xd8, ..] => jpeg(bytes),
        [0x89, b'P', b'N', b'G', ..] => png(bytes),
        _ => Err("it is neither a JPEG nor a PNG".into()),
    }
}

fn jpeg(bytes: &[u8]) -> Decoded {
    // The decoder would fill in the rest of a cut file with grey.
    if !bytes.windows(2).any(|pair| pair == [0xff, 0xd9]) {
        return Err("it is cut short".into());
    }
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(MAX_SIDE)
        .set_max_height(MAX_SIDE)
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let samples = decoder.decode()?;
    let (width, height) = decoder.dimensions().ok_or("it has no size")?;
    Ok((width, grey(&samples, samples.len() / (width * height).max(1))))
}

fn png(bytes: &[u8]) -> Decoded {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let fits = reader.info().width.max(reader.info().height) as usize <= MAX_SIDE;
    let size = reader.output_buffer_size().filter(|_| fits);
    let mut samples = vec![0; size.ok_or_else(|| format!("a side is above {MAX_SIDE}"))?];
    let frame = reader.next_frame(&mut samples)?;
    Ok((frame.width as usize, grey(&samples[..frame.buffer_size()], frame.color_type.samples())))
}

/// Rec. 709 luma. Any alpha is ignored.
fn grey(samples: &[u8], channels: usize) -> Vec<u8> {
    let luma = |pixel: &[u8]| match *pixel {
        [red, green, blue, ..] => {
            let [red, green, blue] = [red, green, blue].map(u32::from);
            ((2126 * red + 7152 * green + 722 * blue + 5000) / 10_000) as u8
        }
        _ => pixel[0],
    };
    samples.chunks(channels.max(1)).map(luma).collect()
}
