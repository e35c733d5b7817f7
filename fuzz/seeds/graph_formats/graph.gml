graph [
  node [
    id 0
    label "New York"
  ]
  node [
    id 1
    label "K&#246;ln"
  ]
  node [
    id 2
    label "A&#38;B"
  ]
  node [
    id 3
    label "alone"
  ]
  edge [
    source 0
    target 1
    weight 2.5
  ]
  edge [
    source 1
    target 2
    weight 1.0
  ]
]
