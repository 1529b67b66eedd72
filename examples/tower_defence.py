"""Five hundred units, steered by one flow field. Needs pygame.

Click to build or sell a tower. The door opens and closes by itself.
"""

import math

import numpy as np
import pygame

import vereda

LEVEL = """
..........#.........#.........
..........#.........#.........
..........#...333...#....##...
...##.....#...333........##...
...##.....#...333........##...
..........#.........#.........
..........#.........#.........
..........#....######.........
....................#.......G.
....................#.........
..........#.........#.........
..........#....##...#...444...
...##.....#....##...#...444...
...##.....#.........#...444...
..........#...................
..............................
..........#.........#.........
"""
DOOR = [(8, 10), (9, 10)]
UNITS, TILE, SPEED, DOOR_FRAMES = 500, 32, 0.15, 150


class Game:
    def __init__(self):
        self.grid = vereda.Grid.from_text(LEVEL)
        self.field = self.grid.flow_field()  # it follows every change to the grid
        self.spawns = np.array([(row, 0) for row in range(self.grid.shape[0])])
        self.random = np.random.default_rng(1)
        self.heading_for = self.random.choice(self.spawns, UNITS)
        self.places = self.heading_for.astype(float)
        self.speeds = SPEED * self.random.uniform(0.3, 1, UNITS)
        self.offsets = self.random.uniform(0.2, 0.8, (UNITS, 2))
        self.door, self.towers = None, {}
        self.frames = self.arrivals = 0

    def toggle_door(self):
        if self.door:
            self.door.remove()
            self.door = None
        else:
            self.door = self.block_if_fair(DOOR)

    def toggle_tower(self, cell):
        if cell in self.towers:
            self.towers.pop(cell).remove()
        elif self.grid.cost_at(cell) < math.inf and (tower := self.block_if_fair(cell)):
            self.towers[cell] = tower

    def block_if_fair(self, cells):
        """Close the cells, unless that leaves a spawn point with no way to the goal."""
        obstacle = self.grid.block(cells)
        if np.isinf(self.field.costs[tuple(self.spawns.T)]).any():
            obstacle.remove()
            return None
        for unit in np.flatnonzero(self.grid.walls[tuple(self.heading_for.T)]):
            self.heading_for[unit] = self.grid.nearest_open(self.heading_for[unit])
        return obstacle

    def advance(self):
        self.frames += 1
        if self.frames % DOOR_FRAMES == 0:
            self.toggle_door()
        gaps = self.heading_for - self.places
        distances = np.hypot(*gaps.T)
        self.places += gaps * (self.speeds / np.maximum(distances, self.speeds))[:, None]
        is_there = distances <= self.speeds
        is_home = is_there & (self.heading_for == self.grid.goal).all(axis=1)
        self.heading_for[is_there] = self.field.next_cells(self.heading_for[is_there])
        self.arrivals += is_home.sum()
        fresh = self.random.choice(self.spawns, is_home.sum())
        self.heading_for[is_home] = self.places[is_home] = fresh

    def draw(self, screen):
        for cell, cost in np.ndenumerate(self.grid.costs):
            colour = "ivory" if cost == 1 else "tan" if cost < math.inf else "gray25"
            if cell in DOOR:
                colour = "firebrick" if self.door else "mistyrose"
            colour = "steelblue" if cell in self.towers else colour
            colour = "purple" if cell == self.grid.goal else colour
            screen.fill(colour, (cell[1] * TILE, cell[0] * TILE, TILE, TILE))
        for y, x in (self.places + self.offsets) * TILE:
            pygame.draw.circle(screen, "seagreen", (x, y), 3)


def main():
    game = Game()
    pygame.display.init()
    rows, cols = game.grid.shape
    screen, clock = pygame.display.set_mode((cols * TILE, rows * TILE)), pygame.time.Clock()
    is_running = True
    while is_running:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                is_running = False
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                game.toggle_tower((event.pos[1] // TILE, event.pos[0] // TILE))
        game.advance()
        game.draw(screen)
        pygame.display.set_caption(f"Tower defence: {game.arrivals} got through")
        pygame.display.flip()
        clock.tick(60)
    pygame.quit()


if __name__ == "__main__":
    main()
