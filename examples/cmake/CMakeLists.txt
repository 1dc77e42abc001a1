# cmake -G Ninja -B build && cmake --build build && build/game build/clouds.ktx2
cmake_minimum_required(VERSION 3.20)
project(game C)

find_package(noisebake 1.0 REQUIRED)

noisebake_bake(clouds PRESET presets/clouds.json OUTPUTS clouds.ktx2)
noisebake_bake(puff PRESET presets/puff.json OUTPUTS puff.ktx2 puff.png OPTIONS --layout grid)

add_executable(game game.c)
target_link_libraries(game PRIVATE noisebake::runtime)
add_dependencies(game clouds puff)
