#!/usr/bin/env bash
# Makes the ten grey, silent seconds that the page plays to keep a phone's screen on. Needs ffmpeg.
# They have a sound track because some browsers stay awake only for a video with one.
set -euo pipefail
cd "$(dirname "$0")/../src/kibitz/web/static/media"

sources=(-y -loglevel error -f lavfi -i color=gray:size=64x64:rate=1 -f lavfi -i anullsrc=r=8000:cl=mono -t 10 -bitexact)
ffmpeg "${sources[@]}" -c:v libx264 -profile:v baseline -pix_fmt yuv420p -bsf:v filter_units=remove_types=6 \
    -c:a aac -b:a 8k -movflags +faststart awake.mp4
ffmpeg "${sources[@]}" -c:v libvpx -c:a libopus -b:a 6k -frame_duration 120 awake.webm
