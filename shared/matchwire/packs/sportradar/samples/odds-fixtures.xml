<fixtures_fixture>
  <fixture id="sr:match:900" scheduled="2025-03-14T14:00:00+00:00">
    <tournament id="sr:tournament:70" name="Coast League"><sport id="sr:sport:1" name="Soccer"/></tournament>
    <competitors>
      <competitor id="sr:competitor:1" name="Alder Quay" qualifier="home"/>
      <competitor id="sr:competitor:2" name="Brindle Town" qualifier="away"/>
    </competitors>
  </fixture>
</fixtures_fixture>
