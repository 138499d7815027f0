name: motorsport
extends: field
description: One session of a race meeting, with its classification
fields:
  name: {description: The name of the meeting}
  session:
    description: Which session of the meeting it is
    values: [testing, practice_1, practice_2, practice_3, sprint_qualifying, sprint, qualifying, race]
collections:
  competitors:
    description: A driver, and how they stand
    fields:
      competitor_name: {}
      number: {type: integer, description: The car's number}
      team_name: {description: The team or constructor}
      position: {description: "The place in the finishing order, from 1; `status` says who is classified"}
      result: {description: "The time, the gap to the winner, or why there is none"}
      status: {}
      seconds: {type: decimal, description: "The whole time of a race, or the best lap in qualifying"}
      laps: {type: integer, description: The laps completed}
      grid: {type: integer, description: The starting place; empty from the pit lane}
      points: {type: decimal, description: The championship points won}
roles:
  vocabulary:
    common: [grand, prix, gp, circuit, international, speedway, raceway, autodromo, street, park]
